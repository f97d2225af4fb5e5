# SPDX-License-Identifier: MIT
kernel_scripts = files('apply-lib', 'build-kernel', 'build-selftests', 'config-lib', 'files-lib',
  'import-source', 'mail-lib', 'make-lib', 'objects-lib', 'patch-lib', 'range-lib', 'read-fragment',
  'source-lib', 'store-lib', 'thread-lib')
