# SPDX-License-Identifier: MIT
init_sources = files('init-job.c', 'init-machine.c', 'main.c', 'root-disk.c', 'scratch-disk.c')
image_scripts = files('apt-lib', 'cache-lib', 'cross-build', 'fetch-compiler', 'fetch-kernel',
  'fetch-sysroot', 'libraries', 'pack-bundle', 'pack-image', 'unpack-bundle')
