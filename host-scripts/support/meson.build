# SPDX-License-Identifier: MIT
launcher_sources += files(
  'bind.c', 'csv.c', 'file-hash.c', 'helper.c', 'idset.c', 'interrupt.c', 'paths.c', 'progress.c',
  'tool.c', 'watchdog.c',
)
