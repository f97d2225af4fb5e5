# SPDX-License-Identifier: MIT
kernel_scripts = files('build-kernel', 'build-selftests', 'import-source', 'patch-lib',
  'source-lib')
