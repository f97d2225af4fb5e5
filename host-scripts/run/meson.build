# SPDX-License-Identifier: MIT
launcher_sources += files(
  'aging.c', 'gcov.c', 'jobs.c', 'kernel-log.c', 'machines.c', 'phase-host.c', 'phase.c', 'pool.c',
  'pressure-evidence.c', 'pressure.c', 'timeline.c', 'watch.c',
)
