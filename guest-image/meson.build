# SPDX-License-Identifier: MIT
init_sources = files('init-job.c', 'init-machine.c', 'main.c', 'root-disk.c', 'scratch-disk.c',
  'static-keys.c', 'switch-root.c')

# Whatever flags the rest is built with, this must not call out or use a vector register.
bare_flags = ['-O2', '-ffreestanding', '-fno-stack-protector', '-fno-sanitize=all', '-fno-lto',
  '-fno-jump-tables', '-fno-profile-arcs']
bare_flags += {
  'x86_64': ['-mgeneral-regs-only', '-mno-red-zone', '-fcf-protection=none'],
  'aarch64': ['-mgeneral-regs-only', '-mbranch-protection=none'],
  'ppc64': ['-mno-altivec', '-mno-vsx', '-fno-tree-vectorize'],
}.get(host_machine.cpu_family(), [])
bare_program = static_library('bare-program', 'bare/program.c',
  include_directories: root, c_args: cc.get_supported_arguments(bare_flags))
