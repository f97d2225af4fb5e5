# SPDX-License-Identifier: MIT
launcher_sources += files(
  'facts.c', 'generations.c', 'host-description.c', 'host-report.c', 'kallsyms.c', 'kernelfs.c',
  'kmsg.c', 'memcg-flush.c', 'mm-settings.c', 'pagemap.c', 'requirements.c', 'splat.c', 'taint.c',
)
