# SPDX-License-Identifier: MIT
launcher_sources += files(
  'cpu.c', 'guest-generations.c', 'kvm.c', 'memcg.c', 'notifiers.c', 'probe-command.c', 'probes.c',
  'profile-tally.c', 'profile.c', 'psi.c', 'require.c', 'ring.c', 'sample.c', 'trace.c',
  'tracepoint.c', 'vmstat.c',
  'lock/lock-events.c', 'lock/lock-metrics.c', 'lock/lock-tally.c', 'lock/mmu-lock.c',
)
