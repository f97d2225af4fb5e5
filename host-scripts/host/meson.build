# SPDX-License-Identifier: MIT
launcher_sources += files(
  'ballast.c', 'cgroup.c', 'ftrace.c', 'host.c', 'huge-advice.c', 'hugetlb.c', 'journal.c',
  'kexec.c', 'kprobe.c', 'limit.c', 'own-settings.c', 'replay-tuning.c', 'settings.c', 'swap.c', 'systemd.c',
  'tuning.c', 'undo.c', 'zram.c',
)
