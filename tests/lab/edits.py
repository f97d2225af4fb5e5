# SPDX-License-Identifier: MIT
"""Patches to a real kernel's source.

An edit is a file, the start of a line in it, and the lines that go before that one. Each of those
starts with three letters for its marks, and a blank.
"""
import difflib
import re


def write_patch(path, title, edits, read):
    """Returns the marks that each added line should get, in their order."""
    marks, diff = [], []
    for file in sorted({edit[0] for edit in edits}):
        new = old = read(file)
        for _, before, added in (edit for edit in edits if edit[0] == file):
            at = new.index("\n" + before) + 1
            new = new[:at] + re.sub(r"(?m)^... ", "", added) + new[at:]
            marks += [line[:3] for line in added.splitlines()]
        diff += difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{file}",
                                     f"b/{file}")
    path.write_text(f"Subject: [PATCH] {title}\n\n---\n{''.join(diff)}")
    return marks
