# SPDX-License-Identifier: MIT
"""Builds kernels with seeded faults, and prints which checks catch each."""
import argparse
import os
import shutil
import sys
import time
from pathlib import Path

from mutants import build, corpus, source, table, trial
from mutants.corpus import ARCHES, HERE, Problem

LOG_CHECK = "kernel-log-clean"
RACE_DURATION = "5m"


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="tests/mutants/run", description=__doc__,
        epilog="The launcher is $KVMPRESS, or else build/kvmpress.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="try only these faults")
    parser.add_argument("--arch", action="append", choices=ARCHES,
                        help="try only this architecture; may be repeated")
    parser.add_argument("--repeat", type=int, default=10, metavar="N",
                        help="the runs for each race (10); 0 leaves the races out")
    parser.add_argument("--duration", metavar="TIME",
                        help=f"the length of each of those runs ({RACE_DURATION}); "
                             "with --only, of every run")
    parser.add_argument("--only", metavar="CHECKS",
                        help=f"run just these checks, with commas between them, and {LOG_CHECK}; "
                             "a catch by any of them counts")
    parser.add_argument("--no-control", action="store_true",
                        help="do not first run the checks without a fault")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR",
                        default=Path(time.strftime("kvmpress-results/mutants-%Y%m%d-%H%M%S")),
                        help="a new or empty folder for the results "
                             "(kvmpress-results/mutants-TIMESTAMP)")
    parser.add_argument("--build-only", action="store_true", help="build, and print the kernels")
    parser.add_argument("--print-patch", metavar="KERNEL",
                        help="print the patch and build nothing; KERNEL is the folder that "
                             f"`kvmpress build {build.SOURCE}` printed")
    parser.add_argument("--list", action="store_true", help="describe the faults, and stop")
    return parser.parse_args()


def choose(faults, args):
    """Returns the faults to try on each kernel. Races take longest, and come last."""
    if unknown := [name for name in args.names if name not in faults]:
        raise Problem(f"there is no fault {', '.join(unknown)}\n  --list prints the names")
    wanted = sorted((faults[name] for name in dict.fromkeys(args.names or faults)
                     if args.repeat > 0 or not faults[name].race), key=lambda fault: fault.race)
    chosen = {}
    for arch in dict.fromkeys(args.arch or ARCHES):
        for fault in sorted(wanted, key=lambda fault: fault.debug):
            if arch in fault.arch:
                chosen.setdefault(build.kernel_for(fault, arch), []).append(fault)
    if not chosen:
        raise Problem("--arch and --repeat leave none of these faults to try")
    return chosen


def find_launcher():
    name = os.environ.get("KVMPRESS") or str(HERE.parent.parent / "build/kvmpress")
    if not (path := shutil.which(name)):
        raise Problem(f"{name} is not a program\n  run host-scripts/build, or set KVMPRESS")
    return path


def only(checks, duration=None):
    """The launcher's options that run these checks, and the one of the log."""
    names = ",".join(dict.fromkeys([*checks.split(","), LOG_CHECK]))
    return ["--only", names, *(["--duration", duration] if duration else [])]


def try_once(command, fault, folder):
    """The expected check goes first, alone. Only if the fault escapes it do all of them run."""
    if fault.caught_by != LOG_CHECK:
        first = trial.run([*command, *only(fault.caught_by)], fault.name, fault.append,
                          folder / fault.name)
        if fault.caught_by in first.failed:
            return first
    return trial.run(command, fault.name, fault.append, folder / f"{fault.name}.all")


def try_fault(command, fault, folder, args):
    """Returns the trials. With --only, @command names the checks already."""
    if fault.race:
        if not args.only:
            command = [*command, *only(fault.caught_by, args.duration or RACE_DURATION)]
        return [trial.run(command, fault.name, fault.append, folder / f"{fault.name}.{n + 1}")
                for n in range(args.repeat)]
    if args.only:
        return [trial.run(command, fault.name, fault.append, folder / fault.name)]
    return [try_once(command, fault, folder)]


def control_passes(command, kernel, append, folder):
    control = trial.run(command, None, append, folder / "-".join(["none", *append.split()]))
    print(table.control_row(kernel.name, append, control), flush=True)
    return control.outcome == "pass"


def try_faults(command, kernel, faults, args):
    """Returns the complaints. A fault is tried only if its settings pass without it."""
    folder, any_check = args.output / kernel.name, bool(args.only)
    if args.only:
        command = [*command, *only(args.only, args.duration)]
    broken = [append for append in dict.fromkeys(fault.append for fault in faults)
              if not args.no_control and not control_passes(command, kernel, append, folder)]
    complaints = [f"{kernel.name} {append}".strip() + " does not pass without a fault"
                  for append in broken]
    for fault in (fault for fault in faults if fault.append not in broken):
        trials = try_fault(command, fault, folder, args)
        print(table.fault_row(fault, kernel.arch, trials, any_check), flush=True)
        if not table.acceptable(fault, kernel.arch, trials, any_check):
            complaints.append(f"{args.only or fault.caught_by} did not catch {fault.name} "
                              f"on {kernel.arch}")
    return complaints


def main(args):
    faults = corpus.load()
    chosen = choose(faults, args)
    if args.list:
        for fault in {fault.name: fault for here in chosen.values() for fault in here}.values():
            marks = fault.arch + ["race"] * fault.race + ["debug"] * fault.debug
            print(f"{fault.name} ({', '.join(marks)})\n    {' '.join(fault.what.split())}")
        return 0
    if args.print_patch:
        sys.stdout.buffer.write(source.patch(args.print_patch, faults).encode())
        return 0
    launcher, complaints = find_launcher(), []
    if args.build_only:
        print(*build.build_all(launcher, chosen, faults).values(), sep="\n")
        return 0

    if args.output.exists() and (not args.output.is_dir() or any(args.output.iterdir())):
        raise Problem(f"{args.output} is in use\n  give --output a new or empty folder")
    trees = build.build_all(launcher, chosen, faults)
    print(table.HEAD, flush=True)
    for kernel, tree in trees.items():
        command = [launcher, "stress", "--tier", "exact", "--kernel", tree, "--arch", kernel.arch]
        complaints += try_faults(command, kernel, chosen[kernel], args)
    print(*complaints, f"results: {args.output}", sep="\n", file=sys.stderr)
    return 1 if complaints else 0


if __name__ == "__main__":
    try:
        sys.exit(main(parse_arguments()))
    except (Problem, OSError) as problem:
        print(f"mutants: {problem}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
