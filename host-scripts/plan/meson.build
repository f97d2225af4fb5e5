# SPDX-License-Identifier: MIT
launcher_sources += files(
  'cores.c', 'emulator-choice.c', 'emulator.c', 'fit.c', 'lab-plan.c', 'places.c', 'plan-text.c',
  'planner.c', 'published.c', 'qemu-command.c', 'rules.c', 'swap-plan.c',
)
