# SPDX-License-Identifier: MIT
"""Reads the coverage.txt of a series."""
import re

COLUMN = 9


def marks_in(path, signs="+"):
    """Returns the text of each line with such a sign, and its mark on each architecture."""
    found = re.findall(rf"(?m)^(.*?)[ \d]{{4}}\d \| [{signs}](.*)$", path.read_text())
    return [(text, [marks[at:at + COLUMN].strip() for at in range(0, len(marks), COLUMN)])
            for marks, text in found]
