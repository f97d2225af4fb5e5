# SPDX-License-Identifier: MIT
cmocka = dependency('cmocka')

scenarios = '-DSCENARIOS="@0@"'.format(meson.project_source_root() / 'host-scripts/scenarios')

foreach name : ['checks', 'common', 'fit', 'histogram', 'kernel-files', 'micro', 'places',
                'plan', 'protocols', 'published', 'scenario', 'statistics', 'stream', 'totals',
                'value', 'verdict']
  test(name, executable('unit-' + name, 'unit' / name + '.c', c_args: scenarios,
    dependencies: [cmocka, launcher, load, micro]))
endforeach

# The fuzz test builds it with clang. This is for the warnings, and for clang-tidy.
static_library('fuzz-replies', 'fuzz/replies.c', dependencies: load,
  c_args: '-DFUZZED_PROTOCOL=text_protocol')

executable('hog', 'lab/hog.c')
executable('floor', 'bench/floor.c')

in_lab_main = files('lab/in-lab.c')
