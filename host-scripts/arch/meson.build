# SPDX-License-Identifier: MIT
launcher_sources += files(
  'aarch64.c', 'arch.c', 'bare-arm64.c', 'bare-power.c', 'bare-x86.c', 'ppc64le.c', 'x86_64.c',
)
