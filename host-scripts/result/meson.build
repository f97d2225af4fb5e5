# SPDX-License-Identifier: MIT
launcher_sources += files(
  'checks.c', 'coverage.c', 'folder.c', 'host-settings.c', 'outcome.c', 'record.c', 'result.c',
  'series-outcome.c', 'series-result.c', 'verdict.c',
)
