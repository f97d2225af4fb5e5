# SPDX-License-Identifier: MIT
"""Takes the commands out of a report, as its reader would."""
import itertools
import re


def host_script(mail):
    """The shell script that opens the section Procedure, without its prompts."""
    lines = iter(mail.split("\nProcedure\n=========\n", 1)[1].split("\n"))
    script = []
    for line in itertools.takewhile(bool, lines):
        script.append(line.removeprefix("HOST $ "))
        while script[-1].endswith("\\"):
            script.append(next(lines))
        if end := re.search(r" <<'(\w+)'$", script[-1]):
            script += [*itertools.takewhile(end[1].__ne__, lines), end[1]]
    return "\n".join(script) + "\n"
