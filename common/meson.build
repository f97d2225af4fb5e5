# SPDX-License-Identifier: MIT
common = declare_dependency(
  include_directories: root,
  dependencies: [jansson, libm],
  link_with: static_library('common',
    files('cycles.c', 'error.c', 'evidence.c', 'file.c', 'flags.c', 'histogram.c',
      'histogram-json.c', 'json.c', 'list.c', 'message.c', 'process.c', 'schema.c',
      'shared-path.c', 'strv.c', 'swap-header.c', 'system.c', 'text.c', 'units.c',
      'user-text.c', 'util.c'),
    include_directories: root,
    dependencies: jansson))
