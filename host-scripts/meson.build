# SPDX-License-Identifier: MIT
launcher_needs = [load_options, micro_options, dependency('numa')]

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

launcher = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: launcher_needs,
  link_with: static_library('launcher',
    files(
      'analysis/comparison.c', 'analysis/gate.c', 'analysis/ktap.c', 'analysis/likeness.c',
      'analysis/os-tables.c', 'analysis/phase-notes.c', 'analysis/samples.c',
      'analysis/statistics.c', 'analysis/summary.c',
      'analysis/input/csv.c', 'analysis/input/input.c', 'analysis/input/memtier.c',
      'analysis/input/spreadsheet-number.c', 'analysis/input/result.c', 'analysis/input/table.c',
      'analysis/report/data.c', 'analysis/report/html.c', 'analysis/report/junit.c',
      'analysis/report/mail.c', 'analysis/report/markdown.c', 'analysis/report/plots.c',
      'analysis/report/setup.c', 'analysis/report/svg.c', 'analysis/report/text.c',
      'analysis/report/words.c',
      'cli/ab.c', 'cli/arguments.c', 'cli/command.c', 'cli/compare.c', 'cli/doctor.c',
      'cli/files.c', 'cli/image.c', 'cli/input.c', 'cli/job.c', 'cli/list.c', 'cli/output.c',
      'cli/report.c', 'cli/restore.c', 'cli/run.c', 'cli/scenario.c', 'cli/schedule.c',
      'cli/stress.c', 'cli/variants.c',
      'host/ballast.c', 'host/cgroup.c', 'host/describe.c', 'host/facts.c', 'host/host.c',
      'host/journal.c', 'host/kernelfs.c', 'host/kmsg.c', 'host/kprobe.c', 'host/machine.c',
      'host/needs.c', 'host/room.c', 'host/settings.c', 'host/swap.c',
      'host/aging/ager.c', 'host/aging/damon.c', 'host/aging/generations.c', 'host/aging/lru-gen.c',
      'host/aging/reclaim.c',
      'host/probes/cpu.c', 'host/probes/kvm.c', 'host/probes/memcg.c', 'host/probes/mmu-lock.c',
      'host/probes/named.c', 'host/probes/probes.c', 'host/probes/psi.c', 'host/probes/ring.c',
      'host/probes/trace.c', 'host/probes/tracepoint.c', 'host/probes/vmstat.c',
      'plan/arch.c', 'plan/describe.c', 'plan/expect.c', 'plan/fit-load.c', 'plan/fit-micro.c',
      'plan/fit.c', 'plan/footprint.c', 'plan/ini.c', 'plan/kconfig.c', 'plan/kernel-format.c',
      'plan/keys.c', 'plan/lab.c', 'plan/memcached.c', 'plan/micro.c', 'plan/pasted.c',
      'plan/phases.c', 'plan/places.c', 'plan/plan.c', 'plan/published.c', 'plan/qemu.c',
      'plan/scenario.c', 'plan/swap.c', 'plan/variants.c',
      'result/checks.c', 'result/folder.c', 'result/output.c', 'result/result.c',
      'run/agent.c', 'run/aging.c', 'run/boot.c', 'run/companion.c', 'run/flight.c', 'run/guest.c',
      'run/lab.c', 'run/metrics.c', 'run/micro.c', 'run/native.c', 'run/observe.c', 'run/phase.c',
      'run/pressure.c', 'run/record.c', 'run/totals.c', 'run/verdict.c', 'run/watch.c',
      'run/stress/aging.c', 'run/stress/bench.c', 'run/stress/data.c', 'run/stress/reclaim.c',
      'run/stress/stress.c', 'run/stress/teardown.c',
      'support/bind.c', 'support/helper.c', 'support/idset.c', 'support/interrupt.c',
      'support/paths.c', 'support/progress.c', 'support/splat.c', 'support/tool.c',
      'vm/bundle.c', 'vm/console.c', 'vm/disk.c', 'vm/image.c', 'vm/kernel.c', 'vm/lab.c',
      'vm/placement.c', 'vm/programs.c', 'vm/qmp.c', 'vm/vm.c',
    ),
    c_args: relative_dirs,
    dependencies: launcher_needs))

launcher_main = files('cli/main.c')

subdir('scenarios')
