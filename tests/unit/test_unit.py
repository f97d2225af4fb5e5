"""Runs each cmocka program, with sanitizers, and makes a test of each of its cases."""
import functools
import os
import re
from pathlib import Path

from support import SANITIZED, Case, run


@functools.lru_cache
def outcome(program):
    return run(SANITIZED / "tests" / f"unit-{program}",
               env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"})


def make_test(program, case):
    def test(self):
        done = outcome(program)
        self.assertRegex(done.stdout, rf"(?m)^ok \d+ - {case}$", done.stderr)
        self.assertNotEqual(done.returncode, 99, done.stderr)
    return test


class Unit(Case):
    pass


for source in sorted(Path(__file__).parent.glob("*.c")):
    for name in re.findall(r"static void (\w+)\(void \*\*state\)", source.read_text()):
        setattr(Unit, f"test_{source.stem}_{name}", make_test(source.stem, name))
