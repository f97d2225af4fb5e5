micro_options = declare_dependency(
  dependencies: common,
  link_with: static_library('micro-options', files('options.c', 'os/columns.c'),
    dependencies: common))

micro_needs = [micro_options, dependency('threads'), dependency('libtirpc')]

micro = declare_dependency(
  dependencies: micro_needs,
  link_with: static_library('micro',
    files('anon.c', 'chase.c', 'cycle.c', 'exec.c', 'output.c', 'room.c', 'scratch.c',
      'supervisor.c', 'team.c', 'truncate.c', 'work.c',
      'os/channel.c', 'os/context.c', 'os/file.c', 'os/ipc.c', 'os/memory.c', 'os/os.c',
      'os/process.c', 'os/rpc.c', 'os/signal.c', 'os/timing.c'),
    dependencies: micro_needs))

micro_main = files('main.c')
