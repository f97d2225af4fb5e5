# SPDX-License-Identifier: MIT
import csv
import json
import re
from xml.etree import ElementTree

from cli.made_up import ROME_CSV, STEADY, ResultsCase
from support import run

NASTY = '=1+1 <script>alert("x")</script> & |*é\x1b[2J' + "long" * 30


class Report(ResultsCase):
    def report(self, *args):
        done = self.kvmpress("report", *args)
        self.assertExit(done, 0)
        return done.stdout

    def test_the_mail_has_the_published_sections_table_and_statistics(self):
        mail = self.report("--mail", self.write("rome.csv", ROME_CSV))
        self.assertEqual(re.findall(r"(\w+)\n=+\n", mail),
                         "TLDR Hardware Software Procedure Results Notes".split())
        self.assertRegex(mail, r"Before +After +Change")
        self.assertRegex(mail, r"5141328.40 +5451148 +\+6.03% better")
        self.assertRegex(mail, r"\nA +5 +5041427 +5278160 +5141328.40 +5128602 +93566.29\n")

    def test_a_label_stays_text_in_every_form(self):
        self.results("6.10", STEADY)
        self.results(NASTY, STEADY, "b", phases=[{"name": "read", "command": "x " * 99}])
        shown = NASTY.replace("\x1b", "?")
        mail = self.report(".", "--mail", "--html", "r.html", "--markdown", "r.md")
        self.assertLessEqual(max(map(len, mail.splitlines())), 72)
        self.assertNotIn("\x1b", mail)
        page = (self.tmp / "r.html").read_text()
        self.assertNotRegex(page, "<script|src=|href=")
        self.assertEqual(page.count("<circle"), 10)
        self.assertIn(r"\<script\>alert", (self.tmp / "r.md").read_text())
        self.assertExit(self.kvmpress("compare", ".", "--junit", "r.xml"), 0)
        self.assertEqual(ElementTree.parse(self.tmp / "r.xml").find(".//testcase").get("name"),
                         f"read.ops_per_sec: {shown}")
        table = self.report("--csv", ".")
        self.assertEqual({row["label"] for row in csv.DictReader(table.splitlines())},
                         {"'6.10", "'" + shown})
        change = self.compared(self.write("r.csv", table))[0]
        self.assertEqual((change["base"], change["test"]), ("6.10", shown))

    def test_a_command_in_the_mail_can_be_pasted(self):
        label = "it's a long label, " * 9
        self.result("a", label, 1)
        command = re.search(r"(?s)HOST \$ kvmpress (.*?[^\\])\n", self.report("a"))[1]
        self.assertEqual(run("sh", "-c", f"printf '%s\\n' {command}").stdout.splitlines(),
                         ["run", "s", "--native", "--label", label])

    def test_the_trend_has_the_judged_metrics_that_are_not_emulated(self):
        self.results("a", STEADY)
        self.results("b", STEADY, emulated=True)
        [entry] = json.loads(self.report("--benchmark-json", "a"))
        self.assertEqual([entry[key] for key in ("name", "unit", "value")],
                         ["read.ops_per_sec", "ops/s", 100])
        for args in (["b"], ["a", "--better", "lower"]):
            self.assertEqual(json.loads(self.report("--benchmark-json", *args)), [])

    def test_an_input_is_never_taken_for_the_file_to_write(self):
        for name in ("rome.csv", "ROME.CSV"):
            self.write(name, ROME_CSV)
            self.assertExit(self.kvmpress("report", "--html", name, "."), 2, "would overwrite")
        self.assertExit(self.kvmpress("run", "--junit", "no/such.xml"), 2, "cannot write")
