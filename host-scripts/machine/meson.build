# SPDX-License-Identifier: MIT
launcher_sources += files(
  'agent.c', 'bare-guest.c', 'console.c', 'device-tree.c', 'host-machine.c', 'lab-machine.c',
  'linux-guest.c', 'machine.c', 'placement.c', 'qmp.c',
)
