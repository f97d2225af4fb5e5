# SPDX-License-Identifier: MIT
launcher_sources += files(
  'backing.c', 'host-set.c', 'ini.c', 'keys.c', 'matrix.c', 'overrides.c', 'parse.c',
  'scenario-file.c', 'scenario.c', 'user-programs.c', 'variants.c',
)
