# SPDX-License-Identifier: MIT
"""Builds kernels with seeded faults, and prints which checks catch each."""
import argparse
import os
import shutil
import sys
import time
from pathlib import Path

from mutants import build, corpus, table, trial
from mutants.corpus import ARCHES, HERE, Problem

LOG_CHECK = "kernel-log-clean"


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="tests/mutants/run", description=__doc__,
        epilog="The launcher is $KVMPRESS, or else build/kvmpress.")
    parser.add_argument("names", nargs="*", metavar="NAME", help="try only these faults")
    parser.add_argument("--arch", action="append", choices=ARCHES,
                        help="try only this architecture; may be repeated")
    parser.add_argument("--repeat", type=int, default=10, metavar="N",
                        help="the runs for each race (10); 0 leaves the races out")
    parser.add_argument("--duration", default="5m", metavar="TIME",
                        help="the length of each of those runs (5m)")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR",
                        default=Path(time.strftime("kvmpress-results/mutants-%Y%m%d-%H%M%S")),
                        help="a new or empty folder for the results "
                             "(kvmpress-results/mutants-TIMESTAMP)")
    parser.add_argument("--build-only", action="store_true", help="build, and print the kernels")
    parser.add_argument("--list", action="store_true", help="describe the faults, and stop")
    return parser.parse_args()


def choose(faults, args):
    """Returns the faults to try on each architecture. Races take longest, and come last."""
    if unknown := [name for name in args.names if name not in faults]:
        raise Problem(f"there is no fault {', '.join(unknown)}\n  --list prints the names")
    wanted = sorted((faults[name] for name in dict.fromkeys(args.names or faults)
                     if args.repeat > 0 or not faults[name].race), key=lambda fault: fault.race)
    chosen = {arch: here for arch in args.arch or ARCHES
              if (here := [fault for fault in wanted if arch in fault.arch])}
    if not chosen:
        raise Problem("--arch and --repeat leave none of these faults to try")
    return chosen


def find_launcher():
    name = os.environ.get("KVMPRESS") or str(HERE.parent.parent / "build/kvmpress")
    if not (path := shutil.which(name)):
        raise Problem(f"{name} is not a program\n  run host-scripts/build, or set KVMPRESS")
    return path


def try_once(command, fault, folder):
    """The expected check goes first, alone. Only if the fault escapes it do all of them run."""
    if fault.caught_by != LOG_CHECK:
        first = trial.run([*command, "--only", f"{fault.caught_by},{LOG_CHECK}"], fault.name,
                          fault.append, folder / fault.name)
        if fault.caught_by in first.failed:
            return first
    return trial.run(command, fault.name, fault.append, folder / f"{fault.name}.all")


def try_faults(command, arch, faults, args):
    """Returns the complaints. A fault is tried only if its settings pass without it."""
    complaints, controls, folder = [], {}, args.output / arch
    for append in dict.fromkeys(fault.append for fault in faults):
        controls[append] = trial.run(command, None, append,
                                     folder / "-".join(["none", *append.split()]))
        print(table.control_row(arch, append, controls[append]), flush=True)
        if controls[append].outcome != "pass":
            complaints.append(f"{arch} {append}".strip() + " does not pass without a fault")
    for fault in (fault for fault in faults if controls[fault.append].outcome == "pass"):
        if fault.race:
            racing = [*command, "--only", f"races,{LOG_CHECK}", "--duration", args.duration]
            trials = [trial.run(racing, fault.name, fault.append, folder / f"{fault.name}.{n + 1}")
                      for n in range(args.repeat)]
        else:
            trials = [try_once(command, fault, folder)]
        print(table.fault_row(fault, arch, trials), flush=True)
        if not table.acceptable(fault, arch, trials):
            complaints.append(f"{fault.caught_by} did not catch {fault.name} on {arch}")
    return complaints


def main(args):
    faults = corpus.load()
    chosen = choose(faults, args)
    if args.list:
        for fault in {fault.name: fault for here in chosen.values() for fault in here}.values():
            print(f"{fault.name} ({', '.join(fault.arch + ['race'] * fault.race)})\n"
                  f"    {' '.join(fault.what.split())}")
        return 0
    launcher, complaints = find_launcher(), []
    if args.build_only:
        print(*build.build_all(launcher, chosen, faults).values(), sep="\n")
        return 0

    if args.output.exists() and (not args.output.is_dir() or any(args.output.iterdir())):
        raise Problem(f"{args.output} is in use\n  give --output a new or empty folder")
    trees = build.build_all(launcher, chosen, faults)
    print(table.HEAD, flush=True)
    for arch, tree in trees.items():
        command = [launcher, "stress", "--tier", "exact", "--kernel", tree, "--arch", arch]
        complaints += try_faults(command, arch, chosen[arch], args)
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
