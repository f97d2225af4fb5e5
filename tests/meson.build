# SPDX-License-Identifier: MIT
cmocka = dependency('cmocka')

scenarios = '-DSCENARIOS="@0@"'.format(meson.project_source_root() / 'host-scripts/scenarios')

foreach name : ['bare', 'checks', 'coverage', 'drivers', 'file-hash', 'fit', 'host-set',
                'kernel-files', 'matrix', 'micro', 'oracle', 'outcome', 'places', 'plan', 'probes',
                'published', 'real-host', 'relay', 'replay', 'scenario', 'selftest', 'series',
                'statistics', 'steps', 'summaries', 'totals', 'trace', 'verdict']
  test(name, executable('unit-' + name, 'unit' / name + '.c', c_args: scenarios,
    dependencies: [cmocka, launcher, load, micro]))
endforeach

# These test the client alone.
foreach name : ['protocols', 'stream', 'value']
  test(name, executable('unit-' + name, 'unit' / name + '.c', dependencies: [cmocka, load]))
endforeach

# These test common/ alone.
foreach name : ['common', 'flags', 'histogram', 'schema']
  test(name, executable('unit-' + name, 'unit' / name + '.c', dependencies: [cmocka, common]))
endforeach

# Only clang can link these. Any compiler builds them, for its warnings and for clang-tidy.
fuzzers = {}
foreach name : ['channel', 'csv', 'kernel-files', 'scenario', 'steps', 'trace']
  fuzzers += {name: [name + '.c', []]}
endforeach
foreach name : ['binary', 'meta', 'text']
  fuzzers += {name: ['replies.c', '-DFUZZED_PROTOCOL=@0@_protocol'.format(name)]}
endforeach
foreach name, how : fuzzers
  build_target('fuzz-' + name, 'fuzz' / how[0], c_args: how[1], dependencies: [launcher, load],
    target_type: cc.get_id() == 'clang' ? 'executable' : 'static_library',
    link_args: '-fsanitize=fuzzer', build_by_default: cc.get_id() != 'clang')
endforeach

shared_module('fake-cpu', 'lab/fake-cpu.c', name_prefix: '', include_directories: '..')
shared_module('sabotage', 'lab/sabotage.c', name_prefix: '')
executable('hog', 'lab/hog.c')
executable('exit-storm', 'lab/exit-storm.c')
executable('floor', 'bench/floor.c')
executable('simulators', 'bench/simulators.c', dependencies: launcher)

in_systemd_lab_main = files('lab/in-systemd-lab.c')
