# SPDX-License-Identifier: MIT
launcher_sources += files(
  'check.c', 'checks-table.c', 'kernel-log-clean.c', 'selftest-verdict.c', 'selftest.c',
  'stress-scenario.c', 'stress.c',
  'exact/death.c', 'exact/dirty-log.c', 'exact/discard.c', 'exact/duel.c', 'exact/eviction.c',
  'exact/exact.c', 'exact/guest.c', 'exact/huge-pages.c', 'exact/layout.c', 'exact/migration.c',
  'exact/nested.c', 'exact/pattern.c', 'exact/race-host.c', 'exact/race-vcpu.c', 'exact/races.c',
  'exact/thps.c', 'exact/young-and-old.c',
  'exact/aging/by-classic-lru.c', 'exact/aging/by-damon.c', 'exact/aging/by-mglru.c',
  'exact/aging/by-page-idle.c', 'exact/aging/method.c',
  'linux/aging-reaches-kvm.c', 'linux/bystander-survives-reclaim.c', 'linux/churn.c',
  'linux/data-survives.c', 'linux/hot-pages-stay-young.c', 'linux/hot-set-survives-reclaim.c',
  'linux/idle-pages-grow-old.c', 'linux/teardown-under-aging.c',
)
