# SPDX-License-Identifier: MIT
launcher_sources += files(
  'arguments.c', 'cmd-ab.c', 'cmd-bare-guest.c', 'cmd-build.c', 'cmd-compare.c', 'cmd-doctor.c',
  'cmd-image.c', 'cmd-lab-host.c', 'cmd-list.c', 'cmd-report.c', 'cmd-restore.c', 'cmd-run.c',
  'cmd-selftest.c', 'cmd-series.c', 'cmd-shell.c', 'cmd-stress.c', 'launch.c', 'output-files.c',
  'output-guard.c', 'stress-coverage.c',
)
