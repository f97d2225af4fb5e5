# SPDX-License-Identifier: MIT
common = declare_dependency(
  include_directories: root,
  dependencies: [jansson, libm],
  link_with: static_library('common',
    files('error.c', 'evidence.c', 'list.c', 'schema.c', 'figure.c', 'file.c', 'histogram.c', 'histogram-json.c', 'json.c',
      'message.c', 'process.c', 'shared-path.c', 'strv.c', 'swap-header.c', 'system.c',
      'text.c', 'units.c', 'util.c'),
    include_directories: root,
    dependencies: jansson))
