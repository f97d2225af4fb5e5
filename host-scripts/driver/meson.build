# SPDX-License-Identifier: MIT
launcher_sources += files(
  'ager.c', 'auto.c', 'damon.c', 'drivers.c', 'kdamond.c', 'lru-gen.c', 'page-idle.c', 'reclaim.c',
)
