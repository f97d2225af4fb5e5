# SPDX-License-Identifier: MIT
init_sources = files('disk.c', 'job.c', 'machine.c', 'main.c', 'scratch.c')
image_scripts = files('apt-lib', 'cache-lib', 'cross-build', 'fetch-compiler', 'fetch-kernel',
  'fetch-sysroot', 'libraries', 'pack-bundle', 'pack-image', 'unpack-bundle')
