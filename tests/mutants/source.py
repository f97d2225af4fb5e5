# SPDX-License-Identifier: MIT
"""Keeps the kernel's source unpacked in the cache, with the faults in it."""
import shutil
import subprocess
import sys
from pathlib import Path

from mutants import edit
from mutants.corpus import Problem

ARCHIVE = Path("/usr/src/linux-source-6.12.tar.xz")
SWITCH, MAKEFILE = "mm/mutant.c", "mm/Makefile"


def read(path):
    return path.read_text() if path.exists() else None


def update(path, text):
    """Leaves a file that is right alone, so that it is not read again."""
    if read(path) != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(path.name + ".new")
        draft.write_text(text)
        draft.replace(path)


def unpack(cache):
    """A new archive replaces the source."""
    status = ARCHIVE.stat()
    identity = f"{status.st_size} {int(status.st_mtime)}\n"
    if read(cache / "unpacked") != identity:
        print(f"unpacking {ARCHIVE} in {cache}", file=sys.stderr)
        (cache / "unpacked").unlink(missing_ok=True)
        for folder in filter(Path.is_dir, cache.iterdir()):
            shutil.rmtree(folder)
        (cache / "source").mkdir()
        if subprocess.run(["tar", "-xf", ARCHIVE, "-C", cache / "source",
                           "--strip-components=1"]).returncode:
            raise Problem(f"cannot unpack {ARCHIVE}")
        update(cache / "unpacked", identity)


def original(cache, file):
    """A file is copied to originals/ before its first edit."""
    copy = cache / "originals" / file
    if not copy.exists():
        if (text := read(cache / "source" / file)) is None:
            raise Problem(f"the kernel's source has no {file}")
        update(copy, text)
    return copy.read_text()


def seed(cache, faults):
    files = sorted({each.file for fault in faults.values() for each in fault.edits})
    texts = {file: edit.seed(original(cache, file), file, faults) for file in files}
    texts[MAKEFILE] = original(cache, MAKEFILE) + "obj-y += mutant.o\n"
    texts[SWITCH] = edit.switch(faults)
    originals = {str(path.relative_to(cache / "originals")): path.read_text()
                 for path in (cache / "originals").rglob("*") if path.is_file()}
    for file, text in (originals | texts).items():
        update(cache / "source" / file, text)
