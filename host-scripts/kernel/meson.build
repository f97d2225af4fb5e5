# SPDX-License-Identifier: MIT
launcher_sources += files(
  'build.c', 'hold.c', 'input-copy.c', 'installed.c', 'kernel.c', 'symbols.c',
)
