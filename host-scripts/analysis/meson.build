# SPDX-License-Identifier: MIT
# The summaries of results, and the comparison of samples with its reports.
analysis_sources = files(
  'by-variant.c', 'comparison.c', 'cost-summary.c', 'gate-plan.c', 'gate-trial.c', 'gate.c',
  'ktap.c', 'likeness.c', 'matrix-report.c', 'os-tables.c', 'show.c', 'sides.c', 'statistics.c',
  'summary.c',
  'brief/figures.c', 'brief/grid.c', 'brief/lock-table.c', 'brief/probed.c',
  'brief/profile-table.c', 'brief/view.c',
  'input/csv.c', 'input/memtier.c', 'input/patterns.c', 'input/samples-table.c', 'input/samples.c',
  'input/search.c', 'input/stored-run.c',
  'report/cover.c', 'report/export.c', 'report/html.c', 'report/junit.c', 'report/mail.c',
  'report/markdown.c', 'report/plots.c', 'report/setup-text.c', 'report/svg-plots.c',
  'report/sweep-plots.c', 'report/terminal.c', 'report/words.c', 'report/wrap.c',
)
