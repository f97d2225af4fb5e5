# SPDX-License-Identifier: MIT
"""Reads the faults from faults/*.toml."""
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ARCHES = ("x86_64", "aarch64", "ppc64le")


class Problem(Exception):
    """Something that the user must fix, which needs no traceback."""


@dataclass
class Edit:
    file: str
    function: str
    at: str
    code: str


@dataclass
class Fault:
    name: str
    what: str
    arch: list
    caught_by: str
    edits: list = field(default_factory=list)
    imitates: str = ""
    append: str = ""
    builds_on: str = ""
    race: bool = False
    debug: bool = False
    missed: dict = field(default_factory=dict)


def parse_fault(name, keys, earlier):
    fault = Fault(name, **keys)
    fault.edits = [Edit(**edit) for edit in fault.edits]
    fault.missed = {arch: " ".join(why.split()) for arch, why in dict(fault.missed).items()}
    if not re.fullmatch(r"[a-z0-9-]{1,63}", name) or name == "none" or name in earlier:
        raise ValueError("the name must be new, and of up to 63 letters, digits and hyphens")
    if not fault.arch or {*fault.arch, *fault.missed} - {*ARCHES}:
        raise ValueError(f"the architectures are {', '.join(ARCHES)}")
    if fault.builds_on and fault.builds_on not in earlier:
        raise ValueError("builds_on must name an earlier fault")
    if not fault.edits and not fault.builds_on:
        raise ValueError("it has no edits")
    if any(edit.code.count("@") != 1 for edit in fault.edits):
        raise ValueError("an edit's code must have one @")
    return fault


def load(folder=HERE / "faults"):
    """Returns the faults by name."""
    faults = {}
    for path in sorted(folder.glob("*.toml")):
        place = path
        try:
            for name, keys in tomllib.loads(path.read_text()).items():
                place = f"{path}: {name}"
                faults[name] = parse_fault(name, keys, faults)
        except (TypeError, ValueError) as error:
            raise Problem(f"{place}: {error}") from None
    return faults
