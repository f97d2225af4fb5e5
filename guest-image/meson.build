# SPDX-License-Identifier: MIT
init_sources = files('job.c', 'machine.c', 'main.c')
image_scripts = files('fetch-kernel', 'pack-image')
