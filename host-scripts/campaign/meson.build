# SPDX-License-Identifier: MIT
launcher_sources += files(
  'ab-kexec.c', 'ab.c', 'batch.c', 'cells.c', 'inputs.c', 'resume.c', 'reuse.c',
  'series-checks.c', 'series-files.c', 'series.c',
)
