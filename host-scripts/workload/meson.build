# SPDX-License-Identifier: MIT
launcher_sources += files(
  'cost.c', 'exec.c', 'guest-lines.c', 'touch.c', 'workload.c', 'workloads.c',
  'load/expect-load.c', 'load/fit-load.c', 'load/footprint-load.c', 'load/judge-load.c',
  'load/load.c', 'load/plan-load.c', 'load/report-load.c', 'load/server-load.c',
  'load/skew-load.c',
  'micro/fit-micro.c', 'micro/micro.c', 'micro/report-micro.c',
  'replay/access-list.c', 'replay/list-options.c', 'replay/plan-replay.c', 'replay/replay.c',
  'replay/report-replay.c', 'replay/simulate.c', 'replay/trace-file.c',
)
