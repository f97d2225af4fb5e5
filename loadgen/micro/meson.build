# SPDX-License-Identifier: MIT
micro_options = declare_dependency(
  dependencies: common,
  link_with: static_library('micro-options',
    files('micro-options.c', 'os/columns.c'),
    dependencies: common))

micro_needs = [micro_options, dependency('threads'), dependency('libtirpc')]

micro = declare_dependency(
  dependencies: micro_needs,
  link_with: static_library('micro',
    files('anon.c', 'chase.c', 'cycle.c', 'exec-program.c', 'free-memory.c', 'micro-output.c',
      'scratch-folder.c', 'supervisor.c', 'team.c', 'truncate.c', 'work.c', 'os/os-channel.c',
      'os/os-context.c', 'os/os-file.c', 'os/os-ipc.c', 'os/os-memory.c', 'os/os-process.c',
      'os/os-rpc.c', 'os/os-signal.c', 'os/os-timing.c', 'os/os.c'),
    dependencies: micro_needs))

micro_main = files('main.c')
