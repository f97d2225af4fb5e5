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

subdir('analysis')

launcher = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: launcher_needs,
  link_with: static_library('launcher',
    analysis_sources,
    files(
      'arch/aarch64.c', 'arch/arch.c', 'arch/bare-arm64.c', 'arch/bare-power.c', 'arch/bare-x86.c',
      'arch/ppc64le.c', 'arch/x86_64.c',
      'bare/bare-agent.c', 'bare/bare-job.c', 'bare/cost/gauge-aging.c', 'bare/cost/gauge-damon.c',
      'bare/cost/gauge-eviction.c', 'bare/cost/gauge.c', 'bare/cost/ticks.c', 'bare/dirty.c',
      'bare/ram.c', 'bare/toucher.c', 'bare/vm.c',
      'bare/wrong-pages.c',
      'check/aging-reaches-kvm.c', 'check/bystander-survives-reclaim.c', 'check/check.c',
      'check/checks-table.c', 'check/churn.c', 'check/data-survives.c', 'check/death.c',
      'check/dirty-log.c', 'check/discard.c', 'check/eviction.c', 'check/exact/duel.c',
      'check/exact/exact.c', 'check/exact/guest.c', 'check/exact/layout.c',
      'check/exact/path-classic.c', 'check/exact/path-damon.c', 'check/exact/path-mglru.c',
      'check/exact/path-page-idle.c', 'check/exact/path.c', 'check/exact/pattern.c',
      'check/exact/race-host.c', 'check/exact/race-vcpu.c', 'check/exact/thps.c',
      'check/hot-pages-stay-young.c', 'check/hot-set-survives-reclaim.c', 'check/huge-pages.c',
      'check/idle-pages-grow-old.c', 'check/kernel-log-clean.c', 'check/migration.c',
      'check/nested.c', 'check/races.c', 'check/selftest-verdict.c', 'check/selftest.c',
      'check/stress-scenario.c',
      'check/stress.c', 'check/teardown-under-aging.c', 'check/young-and-old.c',
      'cli/arguments.c', 'cli/cmd-ab.c', 'cli/cmd-bare-guest.c', 'cli/cmd-build.c',
      'cli/cmd-compare.c', 'cli/cmd-doctor.c', 'cli/cmd-image.c', 'cli/cmd-lab-host.c',
      'cli/cmd-list.c', 'cli/cmd-report.c', 'cli/cmd-restore.c', 'cli/cmd-run.c',
      'cli/cmd-selftest.c', 'cli/cmd-series.c', 'cli/cmd-shell.c', 'cli/cmd-stress.c',
      'cli/launch.c', 'cli/output-files.c', 'cli/output-guard.c',
      'driver/ager.c', 'driver/auto.c', 'driver/damon.c', 'driver/drivers.c', 'driver/kdamond.c',
      'driver/lru-gen.c', 'driver/page-idle.c', 'driver/reclaim.c',
      'host/ballast.c', 'host/cgroup.c', 'host/facts.c', 'host/ftrace.c', 'host/generations.c',
      'host/host-description.c', 'host/host-report.c', 'host/host.c',
      'host/huge-advice.c', 'host/hugetlb.c',
      'host/journal.c', 'host/kallsyms.c', 'host/kernelfs.c', 'host/kexec.c', 'host/kmsg.c',
      'host/kprobe.c', 'host/limit.c', 'host/memcg-flush.c', 'host/pagemap.c',
      'host/requirements.c', 'host/settings.c', 'host/splat.c', 'host/swap.c', 'host/systemd.c',
      'host/taint.c', 'host/tuning.c', 'host/undo.c',
      'image/bundle.c', 'image/copy-in.c', 'image/image.c', 'image/programs.c',
      'kernel/build.c', 'kernel/changes.c', 'kernel/hold.c', 'kernel/input-copy.c',
      'kernel/installed.c', 'kernel/kernel.c', 'kernel/symbols.c',
      'machine/agent.c', 'machine/bare-guest.c', 'machine/console.c', 'machine/host-machine.c',
      'machine/lab-machine.c', 'machine/linux-guest.c', 'machine/machine.c', 'machine/placement.c',
      'machine/qmp.c',
      'plan/cores.c', 'plan/emulator.c', 'plan/fit.c', 'plan/lab-plan.c', 'plan/places.c',
      'plan/plan-text.c', 'plan/planner.c', 'plan/published.c', 'plan/qemu-command.c',
      'plan/rules.c', 'plan/swap-plan.c',
      'probe/cpu.c', 'probe/guest-generations.c', 'probe/kvm.c', 'probe/memcg.c',
      'probe/lock/lock-events.c', 'probe/lock/lock-metrics.c', 'probe/lock/lock-tally.c',
      'probe/lock/mmu-lock.c', 'probe/profile-tally.c', 'probe/profile.c',
      'probe/notifiers.c', 'probe/probe-command.c', 'probe/probes.c',
      'probe/psi.c', 'probe/reach.c', 'probe/require.c', 'probe/ring.c', 'probe/sample.c',
      'probe/trace.c', 'probe/tracepoint.c', 'probe/vmstat.c',
      'result/checks.c', 'result/folder.c', 'result/outcome.c', 'result/patch-outcome.c',
      'result/patch-result.c', 'result/record.c', 'result/result.c', 'result/verdict.c',
      'run/ab-kexec.c', 'run/ab.c', 'run/aging.c', 'run/batch.c', 'run/cells.c', 'run/debugger.c',
      'run/execute.c', 'run/explain.c', 'run/inputs.c', 'run/jobs.c', 'run/kernel-log.c',
      'run/lab-run.c',
      'run/machines.c', 'run/named-files.c', 'run/native.c', 'run/patches.c', 'run/phase.c',
      'run/pressure-evidence.c', 'run/pressure.c', 'run/relay.c', 'run/resume.c', 'run/series.c',
      'run/setup.c', 'run/shell-terminal.c', 'run/shell.c', 'run/spec.c', 'run/watch.c',
      'scenario/backing.c', 'scenario/ini.c', 'scenario/keys.c', 'scenario/matrix.c',
      'scenario/overrides.c', 'scenario/parse.c', 'scenario/scenario-file.c', 'scenario/scenario.c',
      'scenario/user-programs.c', 'scenario/variants.c',
      'support/bind.c', 'support/helper.c', 'support/idset.c', 'support/interrupt.c',
      'support/paths.c', 'support/progress.c', 'support/tool.c', 'support/watchdog.c',
      'workload/cost.c',
      'workload/exec.c', 'workload/load/expect-load.c', 'workload/load/fit-load.c',
      'workload/load/footprint-load.c', 'workload/load/judge-load.c', 'workload/load/load.c',
      'workload/load/plan-load.c', 'workload/load/report-load.c', 'workload/load/server-load.c',
      'workload/micro/fit-micro.c', 'workload/micro/micro.c', 'workload/micro/report-micro.c',
      'workload/touch.c', 'workload/workload.c', 'workload/workloads.c',
    ),
    c_args: relative_dirs,
    link_with: bare_program,
    dependencies: launcher_needs))

launcher_main = files('cli/main.c')
symbols_sources = files('kernel/dwarf/dwarf-entries.c', 'kernel/dwarf/dwarf-lines.c',
  'kernel/dwarf/dwarf-objects.c', 'kernel/dwarf/symbols-main.c')

subdir('kernel/scripts')
subdir('scenarios')
