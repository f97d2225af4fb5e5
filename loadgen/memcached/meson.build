# SPDX-License-Identifier: MIT
load_options = declare_dependency(
  dependencies: common,
  link_with: static_library('load-options',
    files('flag-table.c', 'flag-values.c', 'load-options.c', 'random.c'),
    dependencies: common))

load_needs = [
  load_options,
  dependency('threads'),
  dependency('liburing', version: '>= 2.0'), # which is what release 2.1 calls itself
  dependency('libevent_core'),
  dependency('libmemcached'),
]

load = declare_dependency(
  dependencies: load_needs,
  link_with: static_library('load',
    files('client.c', 'collector.c', 'control.c', 'load-run.c', 'mismatch.c', 'measurement.c',
      'socket.c', 'stats.c', 'stream.c', 'value.c', 'value-blocks.c', 'wire.c',
      'worker-thread.c', 'worker.c', 'engines/engine.c', 'engines/libevent.c',
      'engines/libmemcached.c', 'engines/uring.c', 'output/client-log.c',
      'output/distribution.c', 'output/hdr-files.c', 'output/live.c', 'output/load-output.c',
      'output/memtier-config.c', 'output/memtier-json.c', 'output/memtier-table.c',
      'output/problems.c', 'protocols/protocol-binary.c', 'protocols/line.c',
      'protocols/protocol-meta.c', 'protocols/protocol-text.c'),
    dependencies: load_needs))

load_main = files('main.c')
