# SPDX-License-Identifier: MIT
# The scripts that fetch, build and pack. They are installed beside kvmpress-init.
scripts = files('apply-lib', 'apt-lib', 'build-kernel', 'build-selftests', 'cache-lib',
  'compile-file', 'config-lib', 'cross-build', 'fetch-compiler', 'fetch-kernel', 'fetch-qemu',
  'fetch-sysroot', 'files-lib', 'furnish-root', 'gcov-lib', 'import-source', 'keep-run',
  'libraries', 'mail-lib', 'make-lib', 'objects-lib', 'pack-bundle', 'pack-image', 'patch-lib',
  'range-lib', 'read-fragment', 'records-lib', 'run-compiler', 'source-lib', 'store-lib',
  'thread-lib', 'unpack-bundle', 'unpack-kernel')
text_main = files('text-main.c')
