# SPDX-License-Identifier: MIT
"""Makes the patch that puts all the faults into a kernel's source."""
import difflib
import os
import re
import subprocess
from pathlib import Path

from mutants import edit
from mutants.corpus import Problem

SWITCH, MAKEFILE = "mm/mutant.c", "mm/Makefile"


def original(kernel, file):
    """@kernel is a folder of `kvmpress build`. Its work tree may hold another state, so ask git."""
    tree, entry = (Path(kernel) / "origin").read_text().rstrip("\n").split(" ", 1)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(["git", f"--git-dir={entry}/git", "cat-file", "blob", f"{tree}:{file}"],
                          env=environment, capture_output=True)
    if done.returncode:
        raise Problem(f"cannot read {file} in the source of {kernel}\n"
                      f"  {done.stderr.decode().strip()}")
    return done.stdout.decode()


def diff(file, old, new):
    """An empty @old makes it a new file."""
    sides = (re.findall(r".*\n", text) for text in (old, new))
    return "".join(difflib.unified_diff(*sides, f"a/{file}" if old else "/dev/null", f"b/{file}"))


def patch(kernel, faults):
    files = sorted({each.file for fault in faults.values() for each in fault.edits})
    old = {file: original(kernel, file) for file in [*files, MAKEFILE]}
    new = {file: edit.seed(old[file], file, faults) for file in files}
    new[MAKEFILE] = old[MAKEFILE] + "obj-y += mutant.o\n"
    new[SWITCH] = edit.switch(faults)
    return "".join(diff(file, old.get(file, ""), text) for file, text in new.items())
