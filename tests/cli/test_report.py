# SPDX-License-Identifier: MIT
import csv
import html
import json
import re
import shutil
from xml.etree import ElementTree

from cli.made_up import ROME_CSV, STEADY, ResultsCase
from support import ROOT, run

FORMAT_1 = ROOT / "tests/fixtures/format-1"
NASTY = '=1+1 <script>alert("x")</script> & |*é\x1b[2J' + "long" * 30


class Report(ResultsCase):
    def report(self, *args):
        done = self.kvmpress("report", *args)
        self.assertExit(done, 0)
        return done.stdout

    def test_the_mail_has_the_published_sections_table_and_statistics(self):
        mail = self.report("--mail", "--all", self.write("rome.csv", ROME_CSV))
        self.assertEqual(re.findall(r"(\w+)\n=+\n", mail),
                         "TLDR Hardware Software Procedure Results Notes".split())
        self.assertRegex(mail, r"Before +After +Change")
        self.assertRegex(mail, r"5141328.40 +5451148 +\+6.03% better")
        self.assertRegex(mail, r"\nA +5 +5041427 +5278160 +5141328.40 +5128602 +93566.29\n")

    def test_the_mail_says_each_figure_once_and_as_compare_does(self):
        mail = self.report(self.write("rome.csv", ROME_CSV))
        self.assertEqual(re.findall(r"(\w+)\n=+\n", mail),
                         "TLDR Hardware Software Procedure Results Notes".split())
        figures = re.findall(r"\b\d{6,}\b|[-+][\d.]+%", mail)
        self.assertCountEqual(figures, set(figures))
        long_form = self.kvmpress("compare", "--all", "rome.csv").stdout
        for figure in ("5141328.40", "+6.03%", "5041427", "104610.29", "p = 0.0018"):
            self.assertIn(figure, long_form)
            self.assertIn(figure, mail)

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
                         ["run", "s.ini", "--label", label, "--native"])

    def test_the_page_opens_with_the_scenario_and_the_kernels(self):
        for label, kernel in (("a", "6.1"), ("b", "6.12<x>")):
            self.results(label, STEADY, host={"kernel": kernel})
        self.report("a", "b", "--html=r.html")
        opening = html.unescape((self.tmp / "r.html").read_text().split("<table>")[0])
        self.assertEqual(re.findall("<li>(.*?)</li>", opening),
                         ["Scenario: s", "Host's kernel [a]: 6.1", "Host's kernel [b]: 6.12<x>"])

    def test_each_run_has_its_phases_marked_at_its_own_times(self):
        for folder, first, second in (("a/0", 2, 3), ("a/1", 3, 3), ("b/0", 5, 4)):
            self.result(folder, folder[0], 1)
            steps = ["fill"] * first + ["(between)"] + ["<read>"] * second
            self.write(f"{folder}/series.jsonl", "".join(json.dumps(
                {"time": n + 1, "seconds": 1, "step": step, "source": "host", "host.pswpin": n})
                + "\n" for n, step in enumerate(steps)))
        self.report("a", "b", "--html=r.html")
        plot = ElementTree.fromstring(re.search("<svg.*</svg>",
                                                (self.tmp / "r.html").read_text())[0])
        ticks = {text.text: float(text.get("x")) for text in plot.findall("text")
                 if text.get("text-anchor") == "middle"}
        second = (ticks["10"] - ticks["0"]) / 10
        rows = {}
        for span in plot.findall("g[svg]"):
            bar = span.find("svg")
            rows.setdefault((bar.get("y"), span.get("class")), []).append(
                (bar.findtext("text"), round((float(bar.get("x")) - ticks["0"]) / second, 1),
                 round(float(bar.get("width")) / second, 1)))
        self.assertEqual([(colour, bars) for (_, colour), bars in rows.items()],
                         [("span c0", [("fill", 0, 2), ("<read>", 3, 3)]),
                          ("span c0", [("fill", 0, 3), ("<read>", 4, 3)]),
                          ("span c1", [("fill", 0, 5), ("<read>", 6, 4)])])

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

    def test_the_mail_on_counted_costs_opens_with_one_screen(self):
        self.cost_runs("a")
        self.cost_runs("b", lambda name, run: 0.5, locked=False)
        mail = self.report("a", "b", "--mail", "--html", "r.html", "--markdown", "r.md")
        opening = mail.split("\nHardware\n")[0]
        self.assertLessEqual(len(opening.splitlines()), 50)
        self.assertLessEqual(max(map(len, mail.splitlines())), 72)
        self.assertNotRegex(mail, "STDDEV|not judged\\.|series.jsonl")
        self.assertEqual(self.report("a", "b", "--all").count("DIRECTION"), 44)
        page, markdown = ((self.tmp / name).read_text() for name in ("r.html", "r.md"))
        for text in (opening, page, markdown):
            for part in ("44 better", "aging, write", "12288", "40.0%", "are instructions"):
                self.assertIn(part, text)
        self.assertEqual((page.count("Each run"), page.count("<figure>")), (4, 4))
        self.assertGreater(page.count("leaf_"), opening.count("leaf_"))

    def test_counted_figures_reach_the_trend_junit_and_csv(self):
        self.cost_runs("a")
        self.cost_runs("b", lambda name, run: 1.05 if name == "huge-16.damon_old" else 1)
        trend = json.loads(self.report("--benchmark-json", "--better", "lower", "a"))
        self.assertEqual([entry["unit"] for entry in trend], ["instructions/page"] * 44)
        self.write("t.csv", self.report("--csv", "a", "b"))
        for inputs in (["a", "b"], ["t.csv", "--metric", "[sh]*"]):
            self.assertExit(self.kvmpress("compare", *inputs, "--fail-if-worse", "3",
                                          "--junit", "j.xml"), 1)
            cases = ElementTree.parse(self.tmp / "j.xml").findall(".//testcase[failure]")
            self.assertEqual([case.get("name") for case in cases],
                             ["huge-16.damon_old: b", "comparison"])

    def test_a_sweep_and_the_variants_of_a_run_are_plotted(self):
        for vcpus in (1, 2, 16):
            name = f"vcpus-{vcpus}"
            self.contention_run(f"run/{name}", name, vcpus)
            for label in "ab":
                self.contention_run(f"ab/{label}-{name}", label, vcpus, label == "a",
                                    sweep=f"scenario.variant={name}")
        for folder, lines in (("run", 1), ("ab", 2)):
            self.report(folder, "--all", "--html", "r.html")
            plots = dict(re.findall(r"Mean at each point: ([\w.]+)(.*)",
                                    (self.tmp / "r.html").read_text()))
            self.assertNotIn("fault.mmu_lock.other.read.waited_us", plots)
            for name in ("fault.latency_p99_us", "fault.mmu_lock.fault.read.waited_us"):
                self.assertRegex(plots[name], ">vcpus-1<.*>vcpus-2<.*>vcpus-16<")
                self.assertEqual([len(points.split()) for points in
                                  re.findall('points="(.*?)"', plots[name])], [3] * lines)
        self.assertRegex(self.report("run"), r"contentions +100 +200 +1600\n")


class EmulatedTimes(ResultsCase):
    def forms(self, *args):
        """What people read: the terminal, the mail, the page and Markdown."""
        done = [self.kvmpress("compare", *args),
                self.kvmpress("report", *args, "--mail", "--html=r.html", "--markdown=r.md")]
        for one in done:
            self.assertExit(one, 0)
        texts = [one.stdout for one in done] + [(self.tmp / name).read_text()
                                                for name in ("r.html", "r.md")]
        return [" ".join(text.replace("\\", "").split()) for text in texts]

    def test_a_comparison_shows_them_only_with_all(self):
        for label, rates in (("a", STEADY), ("b", [rate * 1.25 for rate in STEADY])):
            self.results(label, rates, emulated=True)
        for text in self.forms("a", "b"):
            self.assertNotRegex(text, r"ops_per_sec|Verdict|Means")
            self.assertEqual(text.count("Emulated times are left out; --all shows them."), 1)
            self.assertIn("For a verdict, choose a counter with --metric", text)
        for text in self.forms("a", "b", "--all"):
            self.assertRegex(text, r"ops_per_sec.*\+25.00%")
            self.assertNotIn("are left out", text)
        for text in self.forms("a", "b", "--metric", "read.ops_per_sec", "--metric", "*.hits"):
            self.assertIn("Emulated times are left out (read.ops_per_sec); --all", text)
            self.assertEqual(re.findall(r"ops_per_sec(.)", text), [")", " "])
            self.assertRegex(text, r"read.hits.*\+25.00%")
        self.assertEqual(self.compared("a", "b")[0]["mean_change_percent"], 25)
        self.assertEqual(self.kvmpress("report", "--csv", ".").stdout.count("ops_per_sec"), 10)

    def test_a_single_label_keeps_them(self):
        self.result("a", "a", 123, emulated=True)
        self.assertRegex(self.kvmpress("report", "a").stdout, r"ops_per_sec \(ops/s\) +123 emul")

    def test_probes_keep_their_counts_and_lose_their_times(self):
        for vcpus in (1, 2):
            for label in "ab":
                self.contention_run(f"{label}/{vcpus}", label, vcpus, label == "a",
                                    sweep=f"scenario.variant=vcpus-{vcpus}")
        for text in self.forms("a", "b"):
            self.assertRegex(text, "aging, write.{1,12}12288")
            self.assertNotRegex(text, r"_us\b|_ms\b|held|waited")

    def test_their_plots_go_with_them(self):
        for label in "ab":
            shutil.copytree(FORMAT_1 / "result", self.tmp / label)
        for flags, times in (([], 0), (["--all"], 3)):
            page = self.forms("a=a", "b=b", *flags)[2]
            self.assertEqual(len(re.findall("<figcaption>(Requests|Latency)", page)), times)
            self.assertIn("<figcaption>Host: swap-ins", page)
