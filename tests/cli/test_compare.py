# SPDX-License-Identifier: MIT
import json
import shutil
from xml.etree import ElementTree

from cli.made_up import ROME_CSV, STEADY, ResultsCase
from cli.server import FILL, LOAD, Memcached
from support import run

SLOWER = [rate * 0.9 for rate in STEADY]
NOISY = [100, 130, 70]


class Tables(ResultsCase):
    def test_the_published_samples_give_the_published_changes(self):
        changes = self.compared(self.write("rome.csv", ROME_CSV))
        self.assertEqual([(change["base"], round(change["mean_change_percent"], 2),
                           round(change["median_change_percent"], 2), f"{change['p_welch']:.5g}",
                           f"{change['p_mann_whitney']:.5g}", change["verdict"])
                          for change in changes],
                         [("bbf5c979011a", 0.18, -0.08, "0.91699", "1", "unclear"),
                          ("bbf5c979011a", 6.03, 6.41, "0.00092031", "0.0079365", "better")])
        self.assertAlmostEqual(changes[1]["p_adjusted"], 2 * changes[1]["p_welch"])
        self.assertEqual(self.compared("rome.csv", "--base", "0eed18403b89")[1]["verdict"], "worse")

    def test_a_table_reads_the_same_however_it_was_saved(self):
        rows = [("a", "1234.5"), ("a", "1240.25"), ("b", "0.125"), ("b", "2000")]

        def table(separator=",", number=str, header="label,metric,value,unit,better"):
            return header.replace(",", separator) + "\n" + "".join(
                separator.join([label, "m", number(value), "ms", "Lower"]) + "\n"
                for label, value in rows)

        def comma(value):
            return value.replace(".", ",")

        wanted = self.compared(self.write("t.csv", table()))
        self.assertEqual(self.output["metrics"][0]["labels"]["a"]["mean"], 1237.375)
        for name, text in {
                "Excel": "\ufeff" + table().replace("\n", "\r\n"),
                "old Mac": table().replace("\n", "\r"), "tabs": table("\t"),
                "semicolons": "sep=;\n" + table(";", comma),
                "quoted commas": table(",", lambda value: f'"{comma(value)}"'),
                "groups": table(",", lambda value: f'"{float(value):,}"'),
                "points as groups": table(";", lambda value: comma(f"{float(value):_}")
                                          .replace("_", ".")),
                "title": 'My 5" runs,,,,\n\n' + table(header="Label , METRIC,Value,unit,better"),
                "empty rows": table().replace("\n", "\n,,,,\n\n")}.items():
            with self.subTest(name):
                self.assertEqual(self.compared(self.write("t.csv", text)), wanted)

    def test_what_is_ambiguous_or_wrong_names_its_line(self):
        for rows, complaint in {
                "a;m;7\na;m;1,234": ':3: "1,234" may have three decimals',
                "a;m;1,5\na;m;2.5": ':3: "2.5" has another decimal mark',
                "a;m;n/a": ':2: the value "n/a" is not', "a;m;": ':2: the value "" is not',
                "a;m;1e999": "not a number", ";m;1": ":2: the label is empty",
                "a;m;1\nA;m;2": ':3: the label "A" is "a" above', 'a;"m;1': "never closed",
                "a;m;1;s\na;m;1;ms": ':3: m has the unit "ms" here', "a;m;1;5": "decimals",
                "a;m;1;s;up": "no direction", "a;m;1;s;lower;x": "under no title",
                "": "no row below"}.items():
            with self.subTest(rows):
                name = self.write("t.csv", f"label;metric;value;unit;better\n{rows}")
                self.assertExit(self.kvmpress("compare", name), 2, "t.csv:", complaint)
        for content, complaint in ((ROME_CSV.encode("utf-16"), "CSV UTF-8"), ("{", "damaged"),
                                   ("x,y\n1,2\n", "needs the header")):
            self.assertExit(self.kvmpress("compare", self.write("t", content)), 2, complaint)

    def test_memtiers_json_is_labelled_by_its_folder_or_its_name(self):
        flags = f"-t1 -c1 --key-maximum 99 {FILL} --run-count 2 --print-all-runs".split()
        run(LOAD, *Memcached(self).flags, *flags, "--json-out-file", self.tmp / "m", check=True)
        text = (self.tmp / "m").read_text()
        for names in (["old/1.json", "new/1.json"], ["old-1.json", "new-1.json"]):
            change = self.compared(*(self.write(name, text) for name in names))[0]
            self.assertEqual([change[key] for key in ("metric", "base", "test", "judged")],
                             ["ops_per_sec", "old", "new", True])
        rates = [json.loads(text)[f"RUN #{n} RESULTS"]["Totals"]["Ops/sec"] for n in (1, 2)]
        self.assertAlmostEqual(self.output["metrics"][0]["labels"]["old"]["mean"], sum(rates) / 2)
        self.assertEqual(self.compared("x=y=old", "z=new")[0]["base"], "x=y")


class Results(ResultsCase):
    def test_only_the_scenarios_metrics_are_judged_and_the_oldest_is_the_base(self):
        self.results("z", STEADY)
        self.results("a", SLOWER)
        self.assertEqual([(change["metric"], change["base"], change["judged"], change["verdict"])
                          for change in self.compared(".")],
                         [("read.ops_per_sec", "z", True, "worse"),
                          ("read.hits", "z", False, "unclear")])
        self.assertEqual(self.output["warnings"], [])
        self.assertEqual(self.compared("a", "z")[0]["base"], "a")

    def test_emulated_times_are_never_judged(self):
        self.results("a", STEADY, emulated=True)
        self.results("b", SLOWER, emulated=True)
        change = self.compared(".")[0]
        self.assertEqual([change[key] for key in ("judged", "verdict", "p_adjusted")],
                         [False, "unclear", None])
        self.assertExit(self.kvmpress("compare", ".", "--fail-if-worse", "5"), 3, "emulated")

    def test_invalid_failed_and_copied_runs_are_left_out(self):
        self.results("a", STEADY)
        self.results("b", STEADY)
        self.result("b/bad", "b", 1, verdict="invalid", reasons=["no pressure"])
        self.result("b/worse", "b", 1, verdict="fail", reasons=["corrupt"])
        shutil.copytree(self.tmp / "b/0", self.tmp / "b/copy")
        self.assertEqual(self.compared(".")[0]["mean_change_percent"], 0)
        text = self.kvmpress("compare", ".").stdout
        for part in ("b/bad (invalid): no pressure", "b/worse (fail): corrupt", "the same run as"):
            self.assertIn(part, text)

    def test_two_builds_under_one_label_are_refused(self):
        self.result("old/1", "6.12", 1, host={"build_id": "aa"})
        self.result("new/1", "6.12", 2, host={"build_id": "bb"})
        self.assertExit(self.kvmpress("compare", "."), 2, "stands for two kernel builds")
        self.assertIsNone(self.compared("old=old", "new=new")[0]["p_welch"])
        self.assertRegex(self.output["warnings"][0], "too few runs of old.*needs 2 a side")

    def test_a_second_difference_gets_a_warning(self):
        self.results("a", STEADY, host={"build_id": "aa", "thp": "never"})
        self.results("b", STEADY, host={"build_id": "bb", "thp": "always"})
        self.compared(".")
        self.assertEqual(self.output["warnings"],
                         ["a and b differ in more than one thing: host.thp and the kernel"])

    def test_each_point_of_a_sweep_is_compared_by_itself(self):
        for vcpus, rates in ((1, STEADY), (2, SLOWER)):
            point = {"sweep": f"guest.vcpus={vcpus}", "settings": {"guest.vcpus": str(vcpus)}}
            self.results("a", STEADY, f"{vcpus}/a", **point)
            self.results("b", rates, f"{vcpus}/b", **point)
        self.assertEqual([(change["sweep"], change["verdict"])
                          for change in self.compared(".") if change["judged"]],
                         [("guest.vcpus=1", "unclear"), ("guest.vcpus=2", "worse")])
        self.assertEqual(self.output["warnings"], [])

    def test_the_gate_and_its_codes_for_bisect(self):
        for name, rates in (("base", STEADY), ("same", STEADY[::-1]), ("slow", SLOWER),
                            ("noisy", NOISY), ("once", [100]), ("fast", [200, 230, 170])):
            self.results(name, rates)
        self.result("broken", "broken", 1, verdict="fail")
        for inputs, percent, code, bisect, tag in (
                ("same", "5", 0, 0, None), ("slow", "5%", 1, 1, "failure"),
                ("slow", "20", 0, 0, None),
                ("noisy", "5", 3, 125, "error"), ("once", "5", 3, 125, "error"),
                ("fast", "5", 0, 0, None), ("same broken", "5", 3, 125, "error")):
            with self.subTest(f"{inputs} {percent}"):
                args = ["compare", "base", *inputs.split(), "--fail-if-worse", percent]
                self.assertExit(self.kvmpress(*args, "--junit", "j.xml"), code)
                whole = ElementTree.parse(self.tmp / "j.xml").findall(".//testcase")[-1]
                self.assertEqual([child.tag for child in whole][:-1], [tag] if tag else [])
                self.assertExit(self.kvmpress(*args, "--bisect"), bisect)
        self.assertRegex(self.kvmpress("compare", "base", "noisy").stdout,
                         r"takes about \d+ a side")
        self.assertExit(self.kvmpress("compare", "--bogus", "--bisect"), 128)
        self.assertExit(self.kvmpress("compare", "base"), 3, "under two labels")
        self.assertExit(self.kvmpress("compare", "base", "--base", "x"), 2, "there are: base")
