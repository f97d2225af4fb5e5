# SPDX-License-Identifier: MIT
"""Puts faults into C text. An edit only adds code, and every line keeps its number."""
import re

from mutants.corpus import HERE, Problem

COMMENT_OR_LITERAL = r"""(?s)/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""


def blank(text):
    """The text with spaces in place of its comments and literals."""
    return re.sub(COMMENT_OR_LITERAL, lambda match: re.sub(r".", " ", match[0]), text)


def only(matches, what):
    if len(matches := list(matches)) != 1:
        raise Problem(f"{what} is found {len(matches)} times, and should be found once")
    return matches[0]


def find_body(code, function):
    """In the kernel's style, a function's braces are in the first column."""
    definition = rf"(?ms)^(?:\w[^\n;(]*[ *])?{re.escape(function)}\([^;{{]*^(\{{.*?^\}})"
    return only(re.finditer(definition, code), "the function").span(1)


def find_place(code, function, anchor):
    """The anchor's span, extended until the parentheses that it opens are closed."""
    words = [rf"\b{word}\b" if re.match(r"\w", word) else re.escape(word)
             for word in re.findall(r"\w+|\S", anchor)]
    matches = re.compile(r"\s*".join(words)).finditer(code, *find_body(code, function))
    start, end = only(matches, f'"{anchor}"').span()
    while code.count("(", start, end) > code.count(")", start, end):
        end = code.index(")", end) + 1
    return start, end


def wrap(text, wrappings):
    """Each wrapping is (start, end, before, after). The wider of two goes outside."""
    ranked = sorted(wrappings, key=lambda wrapping: (wrapping[0], -wrapping[1]))
    insertions = []
    for rank, (start, end, before, after) in enumerate(ranked):
        if any(other[0] < start < other[1] < end for other in ranked):
            raise Problem(f'two edits overlap at "{text[start:end]}"')
        insertions += [(start, rank, before), (end, -1 - rank, after)]
    for offset, _, code in sorted(insertions, reverse=True):
        text = text[:offset] + code + text[offset:]
    return text


def flag(name):
    return "mutant_" + name.replace("-", "_")


def flags(name, faults):
    """A fault's edits are on when it is chosen, or one that builds on it."""
    return [flag(name)] + [each for other in faults.values() if other.builds_on == name
                           for each in flags(other.name, faults)]


def seed(text, file, faults):
    """Returns the file's text with all of its edits."""
    code, wrappings, used = blank(text), [], set()
    for fault in faults.values():
        for edit in (edit for edit in fault.edits if edit.file == file):
            try:
                place = find_place(code, edit.function, edit.at)
            except Problem as error:
                raise Problem(f"{fault.name}: {file}: {edit.function}(): {error}") from None
            used.update(switches := flags(fault.name, faults))
            added = " ".join(edit.code.split())
            added = re.sub(r"\bFAULT\b", "(CHOSEN && mutant_reached())", added)
            added = re.sub(r"\bCHOSEN\b", f"({' || '.join(switches)})", added)
            wrappings.append((*place, *added.split("@")))
    declarations = f"extern _Bool {', '.join(sorted(used))}, mutant_reached(void);"
    return f"{declarations}\n#line 1\n{wrap(text, wrappings)}"


def switch(faults):
    """Returns the C file that defines the flags, and sets one from the command line."""
    rows = " \\\n\t".join(f'each("{name}", {flag(name)})' for name in faults)
    return (HERE / "switch.c.in").read_text().replace("@FAULTS@", rows)
