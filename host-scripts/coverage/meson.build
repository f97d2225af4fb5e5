# SPDX-License-Identifier: MIT
launcher_sources += files(
  'advice.c', 'changed-lines.c', 'conditions.c', 'counts.c', 'diff.c', 'line-judge.c',
  'matching-lines.c', 'measure.c', 'outline.c', 'sources.c', 'statement-outline.c',
  'users.c',
)
