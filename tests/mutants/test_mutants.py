# SPDX-License-Identifier: MIT
"""The seeded faults: the editing of made-up C, the judging of made-up runs, and the table."""
import io
import os
import re
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from unittest.mock import patch

from mutants import corpus, edit, main, source, table, trial
from mutants.corpus import Edit, Fault, Problem
from support import PLAIN, ROOT, Case, full_only, run

RUN = ROOT / "tests/mutants/run"
TEXT = """\
int twice(int n);
static int
add(int a,
    int b)
{
    /* return a + b; } */
    return a +
           b;
}

int twice(int n)
{
    int nn = add(n, (n));

    return nn;
}
"""
TOML = """\
[one]
what = "It is wrong."
arch = ["x86_64"]
caught_by = "eviction"
edits = [{ file = "a.c", function = "add", at = "b", code = "@" }]
"""
LAUNCHER = """\
#!/bin/bash
echo "$*" >>"${0%/*}/calls"
[[ $1 == stress ]] || exec echo kernel
[[ $* == *mutant=* ]] || exit 0
mkdir "${!#}"
echo '{"checks": [{"name": "discard", "verdict": "fail"}]}' >"${!#}/result.json"
exit 1
"""


def fault(name, *edits, **keys):
    return Fault(name, "It is wrong.", ["x86_64"], "eviction",
                 [Edit("a.c", *each) for each in edits], **keys)


def by_name(*faults):
    return {each.name: each for each in faults}


def seeded(*edits):
    return edit.seed(TEXT, "a.c", by_name(fault("one", *edits)))


class Editing(Case):
    def test_an_anchor_ignores_spacing_comments_and_other_functions(self):
        self.assertIn("return -(a +\n           b);", seeded(("add", "a+b", "-(@)")))

    def test_an_open_parenthesis_extends_to_its_close(self):
        self.assertIn("= [add(n, (n))];", seeded(("twice", "add(", "[@]")))

    def test_edits_nest(self):
        self.assertIn("= <[{add}(n, (n))]>;", seeded(
            ("twice", "add", "{@}"), ("twice", "add(", "<@>"), ("twice", "add(", "[@]")))

    def test_lines_keep_their_numbers(self):
        body = seeded(("twice", "add(", "1 +\n@")).partition("#line 1\n")[2]
        self.assertEqual(body, TEXT.replace("= add", "= 1 + add"))

    def test_an_edit_must_find_exactly_one_place(self):
        for function, anchor, complaint in (("twice", "n", '"n" is found 2 times'),
                                            ("twice", "a + b", '"a + b" is found 0 times'),
                                            ("dd", "a", "the function is found 0 times")):
            with self.subTest(anchor), self.assertRaises(Problem) as caught:
                seeded((function, anchor, "@"))
            self.assertIn(f"one: a.c: {function}(): {complaint}", str(caught.exception))

    def test_edits_may_not_overlap(self):
        with self.assertRaisesRegex(Problem, "overlap"):
            seeded(("add", "return a", "@"), ("add", "a + b", "@"))

    def test_a_flag_turns_on_its_fault_and_those_that_it_builds_on(self):
        faults = by_name(fault("one", ("add", "b", "@ + FAULT")),
                         fault("two", ("twice", "return nn", "@ + 2 * CHOSEN"), builds_on="one"))
        (self.tmp / "a.c").write_text(edit.seed(TEXT, "a.c", faults) + """
            _Bool mutant_one = ON == 1, mutant_two = ON == 2;
            _Bool mutant_reached(void) { return 1; }
            int main(void) { return twice(10); }""")
        for chosen, answer in enumerate((20, 21, 23)):
            self.assertExit(run("cc", f"-DON={chosen}", "a.c", cwd=self.tmp), 0)
            self.assertExit(run(self.tmp / "a.out"), answer)


class Patching(Case):
    def git(self, *words):
        done = run("git", "--git-dir=git", "--work-tree=.", *words, cwd=self.tmp)
        self.assertExit(done, 0)
        return done.stdout.strip()

    def setUp(self):
        super().setUp()
        (self.tmp / "mm").mkdir()
        (self.tmp / source.MAKEFILE).write_text("obj-y := a.o\n")
        (self.tmp / "a.c").write_text(TEXT)
        self.git("init")
        self.git("add", "a.c", "mm")
        (self.tmp / "origin").write_text(f"{self.git('write-tree')} {self.tmp}\n")

    def test_the_patch_applies_to_the_tree_whatever_is_checked_out(self):
        faults = by_name(fault("one", ("add", "b", "@ + FAULT")))
        (self.tmp / "a.c").write_text("another state\n")
        (self.tmp / "patch").write_text(source.patch(self.tmp, faults))
        self.git("apply", "--cached", "patch")
        for file, text in (("a.c", edit.seed(TEXT, "a.c", faults)),
                           (source.SWITCH, edit.switch(faults)),
                           (source.MAKEFILE, "obj-y := a.o\nobj-y += mutant.o")):
            self.assertEqual(self.git("show", f":{file}"), text.strip())

    def test_a_missing_file_is_named(self):
        with self.assertRaisesRegex(Problem, "cannot read b.c"):
            source.original(self.tmp, "b.c")


class Running(Case):
    """The launcher is a script that notes its arguments. With a fault on, `discard` fails."""

    def main(self, faults, *words):
        """Returns the exit code, and the arguments of each build and of each run."""
        launcher, out = self.tmp / "launcher", self.tmp / "out"
        launcher.write_text(LAUNCHER)
        launcher.chmod(0o755)
        with (patch.dict(os.environ, KVMPRESS=str(launcher)),
              patch.object(sys, "argv", ["run", "-o", str(out), *words]),
              patch.object(corpus, "load", return_value=by_name(*faults)),
              patch.object(source, "patch", return_value=""),
              redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO())):
            code = main.main(main.parse_arguments())
        calls = re.sub(r"(?m) (-o )?/.*$", "", (self.tmp / "calls").read_text())
        return code, re.findall("build (.*)", calls), re.findall("stress.*x86_64 ?(.*)", calls)

    def test_the_debug_kernel_is_not_built_unless_a_chosen_fault_needs_it(self):
        builds = self.main([fault("one"), fault("two", debug=True)], "--build-only", "one")[1]
        self.assertEqual(builds, ["apt:7.3 --arch x86_64", "apt:7.3 --arch x86_64 --patch"])

    def test_a_fault_that_needs_it_gets_the_debug_kernel(self):
        builds = self.main([fault("one", debug=True), fault("two")], "--build-only")[1]
        self.assertEqual(builds[1:], ["apt:7.3 --arch x86_64 --patch",
                                      "apt:7.3 --arch x86_64 --config debug --patch"])

    def test_only_runs_just_those_checks_and_any_of_them_counts(self):
        code, _, runs = self.main([fault("one")], "--only", "discard", "--duration", "9s")
        checks = "--only discard,kernel-log-clean --duration 9s"
        self.assertEqual((code, runs), (0, [checks, f"{checks} --set lab.append=mutant=one"]))

    def test_all_checks_run_if_the_expected_one_passes(self):
        code, _, runs = self.main([fault("one")], "--no-control")
        on = "--set lab.append=mutant=one"
        self.assertEqual((code, runs), (1, [f"--only eviction,kernel-log-clean {on}", on]))


class Corpus(Case):
    def test_every_fault_is_listed(self):
        done = run(RUN, "--list")
        self.assertExit(done, 0)
        self.assertEqual({line.split()[0] for line in done.stdout.splitlines()[::2]},
                         set(corpus.load()))

    def test_a_bad_fault_is_named(self):
        for old, new, complaint in (("what", "wat", "wat"), ("x86_64", "sparc", "architectures"),
                                    ('"@"', '"0"', "one @"), ("edits", "#", "no edits"),
                                    ("edits", 'builds_on = "two"\n#', "earlier")):
            (self.tmp / "a.toml").write_text(TOML.replace(old, new))
            with self.subTest(new), self.assertRaisesRegex(Problem, f"a.toml: one: .*{complaint}"):
                corpus.load(self.tmp)

    def test_an_unknown_name_is_refused(self):
        self.assertExit(run(RUN, "nonesuch"), 2, "there is no fault nonesuch")


class Judging(Case):
    FAILED = {"checks": [{"name": "discard", "verdict": "pass"},
                         {"name": "eviction", "verdict": "fail", "reasons": ["a | b\nmore"]}]}

    def row(self, subject, *runs):
        trials = [trial.judge("one", *each) for each in runs]
        cells = table.fault_row(subject, "x86_64", trials).removesuffix(" |").split(" | ")
        return table.acceptable(subject, "x86_64", trials), cells[2], *cells[4:]

    def test_only_exit_code_1_with_a_failed_check_is_a_catch(self):
        self.assertEqual(self.row(fault("one"), (1, self.FAILED, "")),
                         (True, "`eviction`", "", r"a \| b"))
        for each, word in (((1, {}, ""), "error"), ((3, self.FAILED, ""), "invalid"),
                           ((1, self.FAILED, "mutant: one is unknown"), "error"),
                           ((0, {}, "mutant: one was reached"), "missed"),
                           ((0, {}, "mutant: one is on"), "never reached")):
            self.assertEqual(self.row(fault("one"), each)[:2], (False, f"**{word}**"))

    def test_another_check_does_not_count(self):
        subject = replace(fault("one"), caught_by="discard")
        self.assertEqual(self.row(subject, (1, self.FAILED, ""))[:2],
                         (False, "`eviction`, **but not `discard`**"))

    def test_a_known_miss_gives_its_reason(self):
        self.assertEqual(self.row(fault("one", missed={"x86_64": "Why."}), (0, {}, "")),
                         (True, "never reached, as known", "", "Why."))

    def test_a_race_has_a_rate_among_the_runs_that_count(self):
        runs = (0, {}, ""), (1, self.FAILED, ""), (5, {}, "")
        self.assertEqual(self.row(fault("one", race=True), *runs)[:3],
                         (True, "`eviction`, **error** in 1", "1/2"))


class Table(Case):
    @full_only
    def test_the_checks_catch_every_fault_that_needs_no_race(self):
        done = subprocess.run([RUN, "--repeat", "0", "--output", self.tmp / "out"],
                              env={**os.environ, "KVMPRESS": PLAIN / "kvmpress"})
        self.assertEqual(done.returncode, 0)
