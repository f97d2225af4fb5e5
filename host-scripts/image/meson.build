# SPDX-License-Identifier: MIT
launcher_sources += files(
  'bundle.c', 'copy-in.c', 'image.c', 'programs.c',
)
