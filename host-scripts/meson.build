# SPDX-License-Identifier: MIT
launcher_needs = [load_options, micro_options, dependency('numa'), dependency('threads')]

# The launcher finds its other files relative to itself, so an installed tree can be moved.
bin_to_prefix = ''
foreach part : get_option('bindir').split('/')
  bin_to_prefix += '../'
endforeach
if get_option('bindir').startswith('/')
  bin_to_prefix = get_option('prefix')
endif
relative_dirs = []
foreach name, dir : {'LIBEXEC': libexec_dir, 'DATA': data_dir}
  relative_dirs += '-DBINDIR_TO_@0@="@1@"'.format(name, bin_to_prefix / dir)
endforeach

launcher_sources = []
foreach layer : ['cli', 'report', 'analysis', 'campaign', 'check', 'launch', 'run', 'machine',
                 'bare', 'image', 'plan', 'probe', 'driver', 'workload', 'coverage', 'kernel',
                 'host', 'kernelfs', 'result', 'scenario', 'arch', 'support']
  subdir(layer)
endforeach

launcher = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: launcher_needs,
  link_with: static_library('launcher', launcher_sources,
    c_args: relative_dirs,
    link_with: bare_program,
    dependencies: launcher_needs))

launcher_main = files('cli/main.c')
symbols_sources = files('kernel/dwarf/dwarf-lines.c', 'kernel/dwarf/dwarf-objects.c',
  'kernel/dwarf/symbols-main.c')

subdir('libexec')
subdir('scenarios')
