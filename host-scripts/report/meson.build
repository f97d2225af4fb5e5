# SPDX-License-Identifier: MIT
launcher_sources += files(
  'cover.c', 'export.c', 'html.c', 'junit.c', 'mail.c', 'markdown.c', 'procedure.c',
  'setup-text.c', 'show.c', 'terminal.c', 'tested.c', 'words.c', 'wrap.c',
  'lines/annotations.c', 'lines/lcov.c', 'lines/line-summary.c', 'lines/marked-text.c',
  'plot/miss-plots.c', 'plot/plots.c', 'plot/svg-plots.c', 'plot/sweep-plots.c',
  'summary/cost-summary.c', 'summary/ktap.c', 'summary/matrix-report.c', 'summary/summary.c',
  'table/figures.c', 'table/grid.c', 'table/lock-table.c', 'table/os-tables.c', 'table/probed.c',
  'table/profile-table.c', 'table/published-table.c', 'table/refault-table.c', 'table/view.c',
)
