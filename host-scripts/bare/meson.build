# SPDX-License-Identifier: MIT
launcher_sources += files(
  'bare-agent.c', 'bare-job.c', 'dirty.c', 'ram.c', 'vcpu-batch.c', 'vcpu-run.c', 'vcpu-threads.c',
  'vm.c', 'wrong-pages.c',
  'cost/bench-aging.c', 'cost/bench-damon.c', 'cost/bench-eviction.c', 'cost/bench.c',
  'cost/ticks.c',
  'replay/own-memory.c', 'replay/player.c', 'replay/turns.c',
)
