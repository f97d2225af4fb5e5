# SPDX-License-Identifier: MIT
launcher_sources += files(
  'debugger.c', 'execute.c', 'explain.c', 'lab-run.c', 'named-files.c', 'native.c', 'relay.c',
  'setup.c', 'shell-terminal.c', 'shell.c', 'spec.c',
)
