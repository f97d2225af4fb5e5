# SPDX-License-Identifier: MIT
launcher_sources += files(
  'by-variant.c', 'comparison.c', 'finding.c', 'gate-contrast.c', 'gate-plan.c', 'gate.c',
  'likeness.c', 'sides.c', 'statistics.c',
  'input/memtier.c', 'input/patterns.c', 'input/samples-table.c', 'input/samples.c',
  'input/search.c', 'input/stored-run.c',
)
