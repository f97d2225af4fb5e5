"""Attaches gdb to a lab in the way that --gdb prints."""
import shlex

from lab.results import RUN_SECONDS
from support import PLAIN, run


def debug(case, args, *commands):
    """Returns what gdb printed, and the launcher's outcome."""
    launcher = case.start(PLAIN / "kvmpress", *args, "--gdb")
    line = next(line for line in launcher.stderr if "waits for a debugger: " in line)
    gdb = run(*shlex.split(line.split("debugger: ")[1]), "-batch", "-nx",
              *(f"-ex={command}" for command in (*commands, "detach")), timeout=RUN_SECONDS)
    case.assertExit(gdb, 0)
    return gdb.stdout, case.finish(launcher, RUN_SECONDS)
