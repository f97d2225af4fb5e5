# SPDX-License-Identifier: MIT
project('kvmpress', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DKVMPRESS_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments([
    '-Wshadow', '-Wformat=2', '-Wvla', '-Wundef', '-Wstrict-prototypes', '-Wmissing-prototypes',
    # Rows of a table of operations share a signature, and leave out what they do not need.
    '-Wno-unused-parameter', '-Wno-missing-field-initializers',
    # A message that is too long is cut short on purpose.
    '-Wno-format-truncation',
  ]),
  language: 'c')
if get_option('b_sanitize') != 'none'
  # UBSan's own checks for NULL make gcc see paths on which a string is NULL.
  add_project_arguments(cc.get_supported_arguments('-Wno-format-overflow', '-Wno-nonnull'),
    language: 'c')
endif

root = include_directories('.')
jansson = dependency('jansson')
libm = cc.find_library('m')

libexec_dir = get_option('libexecdir') / 'kvmpress'
data_dir = get_option('datadir') / 'kvmpress'

subdir('common')
subdir('loadgen/memcached')
subdir('loadgen/micro')
subdir('guest-image')
subdir('host-scripts')

# The programs are defined here so that they land side by side, where the launcher looks for them.
programs = {
  'kvmpress': executable('kvmpress', launcher_main, dependencies: launcher, install: true),
  'kvmpress-load': executable('kvmpress-load', load_main, dependencies: load, install: true),
  'kvmpress-micro': executable('kvmpress-micro', micro_main, dependencies: micro, install: true),
}
executable('kvmpress-init', init_sources, dependencies: common,
  install: true, install_dir: libexec_dir)
# A cross build goes into an image or a bundle, where no kernel has debug information.
if not meson.is_cross_build()
  executable('kvmpress-symbols', symbols_sources, include_directories: 'host-scripts',
    dependencies: [common, dependency('libdw')], install: true, install_dir: libexec_dir)
endif
executable('kvmpress-text', text_main, dependencies: common,
  install: true, install_dir: libexec_dir)
foreach script : scripts
  configure_file(input: script, output: '@PLAINNAME@', copy: true, install_dir: libexec_dir)
endforeach

subdir('kernel-configs')

# The launcher builds itself from this for a lab of another architecture.
custom_target('source', output: 'source.tar', build_always_stale: true,
  command: [files('host-scripts/libexec/pack-source'), meson.project_source_root(), '@OUTPUT@'],
  install: true, install_dir: data_dir)

# The manual's pages come from running the programs.
if not meson.is_cross_build()
  subdir('packaging')
endif

if get_option('tests')
  subdir('tests')
  executable('in-systemd-lab', in_systemd_lab_main, dependencies: launcher)
endif
