# SPDX-License-Identifier: MIT
import itertools
import json
import re
import shutil
from xml.etree import ElementTree

from cli.made_up import ROME_CSV, STEADY, ResultsCase
from cli.server import FILL, LOAD, Memcached
from support import PLAIN, run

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

    def test_memtiers_seconds_may_hold_what_is_no_number(self):
        for label, rate in (("old", 100), ("new", 150)):
            self.write(f"{label}.json", '{"note": "\\" nan", "ALL STATS": {"Totals":'
                       ' {"Ops/sec": %d, "Time-Serie": {"0": {"a": -nan, "b": inf, "c": nan}}}}}'
                       % rate)
        self.assertEqual(self.compared("old.json", "new.json")[0]["mean_change_percent"], 50)
        self.write("new.json", '{"ALL STATS": {"Totals": {"Ops/sec": inf}}}')
        self.assertIn("no Ops/sec", self.kvmpress("compare", "old.json", "new.json").stdout)

    def test_a_lack_of_memory_is_not_blamed_on_the_file(self):
        path = self.tmp / self.write("big.json", json.dumps({"x": [[]] * 2000000}))
        self.assertExit(run("prlimit", f"--as={100 << 20}", PLAIN / "kvmpress", "compare", path), 5,
                        "out of memory: cannot allocate", "ulimit -v")

    def test_a_name_stays_on_one_line(self):
        self.results("a\nb", STEADY, "a")
        self.results("c\td", SLOWER, "c")
        self.write("t.csv", 'label,metric,value\n"a\nb","m\nn",1\n')
        change = self.compared(".", "--base", "c\td")[0]
        self.assertEqual((change["base"], change["test"]), ("c d", "a b"))
        self.assertNotRegex(self.kvmpress("compare", "--all", ".").stdout, "a\nb|c\td|m\nn")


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
        self.assertExit(self.kvmpress("compare", "a", "b", "--fail-if-worse", "5"), 3, "emulated")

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
        for command in ("compare", "report"):
            self.assertIn("After:  b (5 runs, and 3 left out)", self.kvmpress(command, ".").stdout)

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

    def test_a_single_difference_in_the_hosts_settings_is_told_with_its_values(self):
        self.results("a", STEADY, host={"zswap": False, "mthp": {"64kB": "never"}, "ksm": "0"})
        self.results("b", STEADY, host={"zswap": True, "mthp": {"64kB": "always"}, "ksm": "0"})
        self.compared(".")
        differ, swap_ins = self.output["warnings"]
        self.assertEqual(differ, "the hosts of a and b differ in mTHP (off against 64K always)"
                                 " and zswap (off against on)")
        self.assertIn("host.zswpin", swap_ins)
        self.assertIn("mTHP [a]: off\nmTHP [b]: 64K always\nzswap [a]: off\nzswap [b]: on\n"
                      "Turned off: KSM\n", self.kvmpress("report", ".").stdout)

    def test_a_setting_that_was_not_recorded_is_unknown(self):
        self.results("old", STEADY)
        self.results("off", STEADY, host={"mthp": {}})
        self.results("on", STEADY, host={"mthp": {"64kB": "madvise"}})
        self.compared("old", "off", "on")
        self.assertEqual(self.output["warnings"],
                         ["the hosts of old and on differ in mTHP (unknown against 64K madvise)"])
        self.assertNotIn("Turned off", self.kvmpress("report", "old", "off").stdout)

    def test_host_set_and_what_it_decides_are_one_difference(self):
        path = "/proc/sys/vm/swappiness"
        for value in ("10", "90"):
            self.results(value, STEADY, host={"swappiness": value, "set": {path: value}},
                         settings={"host.set": f"{path}={value}"})
        self.compared(".")
        self.assertEqual(self.output["warnings"],
                         [f"the hosts of 10 and 90 differ in {path} (10 against 90)"])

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
                ("noisy", "0", 3, 125, "error"), ("slow", "0", 1, 1, "failure"),
                ("fast", "5", 0, 0, None), ("fast", "0", 0, 0, None),
                ("same broken", "5", 1, 1, "failure")):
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


class Gate(ResultsCase):
    def gate(self, *args, percent=3):
        return self.kvmpress("compare", *args, f"--fail-if-worse={percent}", "--markdown=m.md")

    def spoil(self, label, verdict, **fields):
        for n in range(3):
            self.result(f"{label}/{n}", label, 1, verdict=verdict, reasons=["why"], **fields)

    def test_runs_that_are_left_out_still_count(self):
        for before, after, code in (("", "fail", 1), ("fail", "", 3), ("fail", "fail", 3),
                                    ("", "invalid", 3), ("", "error", 3), ("invalid", "fail", 1)):
            with self.subTest(before=before, after=after):
                for label, verdict in (("before", before), ("after", after)):
                    self.results(label, [100] * 5, host={"build_id": label})
                    if verdict:
                        self.spoil(label, verdict, host={"build_id": label})
                left_out = f", with {3 * bool(before) + 3 * bool(after)} of 10 runs left out\n"
                self.assertExit(self.gate("before", "after"), code, left_out)
                self.assertIn(left_out, (self.tmp / "m.md").read_text().splitlines(True)[0])

    def test_a_base_without_runs_does_not_give_way_to_the_next_label(self):
        self.spoil("base", "invalid")
        self.results("a", STEADY)
        self.results("b", SLOWER)
        for args in (["base", "a", "b"], [".", "--base=base"]):
            self.assertExit(self.gate(*args, "--all"), 3, "no run of base counts")

    def test_the_base_is_never_guessed_from_the_time(self):
        self.results("after", SLOWER, "all/after")
        self.results("before", STEADY, "all/before")
        self.assertExit(self.gate("all"), 2, "name it with --base; there are: after, before")
        self.assertExit(self.gate("all", "--base=before"), 1)
        self.assertExit(self.gate("all/before", "all/after"), 1)

    def test_a_folder_of_ab_says_which_is_the_base(self):
        self.results("after", SLOWER, "out/2-after")
        self.results("before", STEADY, "out/1-before")
        self.write("out/ab.txt", "")
        self.assertExit(self.gate("out"), 1, "after against before: worse")

    def test_a_lower_percentage_is_never_milder(self):
        self.results("base", STEADY)
        for name, rates in (("wild", [5, 75, 10]), ("noisy", NOISY), ("slow", SLOWER),
                            ("same", STEADY[::-1])):
            self.results(name, rates)
            ranks = [[0, 3, 1].index(self.gate("base", name, percent=percent).returncode)
                     for percent in (50, 5, 1, 0.1, 0)]
            self.assertEqual(ranks, sorted(ranks), name)
            self.assertGreater(ranks[-1], 0, name)


class Counted(ResultsCase):
    def gate(self, *labels):
        return self.kvmpress("compare", *labels, "--fail-if-worse", "3")

    def test_two_runs_a_side_decide_a_gate_over_many_figures(self):
        self.cost_runs("base")
        self.cost_runs("wobbly", lambda name, n: (0.995, 1.005)[n])
        for name, scale, code in (
                ("same", lambda name, n: 1, 0), ("up", lambda name, n: 1.005, 0),
                ("down", lambda name, n: 0.995, 0),
                ("apart", lambda name, n: (1.005, 0.995)[n], 0),
                ("slow", lambda name, n: 1.05 if name == "small-4k.evict" else 1, 1),
                ("slow-apart", lambda name, n: (1.045, 1.055)[n], 1),
                ("wild", lambda name, n: (0.97, 1.03)[n], 3)):
            self.cost_runs(name, scale)
            for base in ("base", "wobbly"):
                with self.subTest(name, base=base):
                    self.assertExit(self.gate(base, name), code)
        self.assertIn("The runs agree exactly, so 2 runs a side are enough to see a change of 3%.",
                      " ".join(self.gate("base", "same").stdout.split()))
        self.assertNotIn("are enough", self.gate("base", "wild").stdout)
        self.cost_runs("once", runs=1)
        self.assertExit(self.gate("base", "once"), 3, "too few runs")

    def test_a_tiny_certain_change_is_the_same_in_text_and_unclear_in_json(self):
        self.cost_runs("a", runs=9)
        self.cost_runs("b", lambda name, n: 1.0002, runs=9)
        self.assertEqual({change["verdict"] for change in self.compared("a", "b")}, {"unclear"})
        self.assertIn("Judged: 44 same.", self.kvmpress("compare", "a", "b").stdout)

    def test_a_missing_driver_upsets_the_gate_only_if_the_base_has_it(self):
        self.cost_runs("full")
        self.cost_runs("bare", lacks="damon")
        for labels, code in ((("bare", "full"), 0), (("full", "bare"), 3)):
            done = self.gate(*labels)
            self.assertExit(done, code)
            self.assertIn("bare has no small-1k.damon_young and 11 more: the kernel has no damon",
                          done.stdout)


class ShortForm(ResultsCase):
    def screen(self, *args, code=0):
        done = self.kvmpress("compare", *args)
        self.assertExit(done, code)
        self.assertLessEqual(len((done.stdout + done.stderr).splitlines()), 50)
        self.assertLessEqual(max(map(len, done.stdout.splitlines())), 80)
        return done.stdout

    def test_figures_lock_and_profile_fit_on_a_screen(self):
        self.cost_runs("a")
        self.cost_runs("b", lambda name, n: 1.05 if "evict" in name else 0.5, locked=False)
        text = self.screen("a", "b", "--fail-if-worse", "3", code=1)
        for line in (r"evict +14400 +\+5.0%! +14400 +\+5.0%!",
                     r"Judged: 2 worse \(!\), 42 better.*",
                     r"contentions +738 -> +0 +51695 -> 0",
                     r"aging, write +12288 -> +0 +3.69M -> - +738 -> 0",
                     r"Profile of phase profile, from 4000 -> 4000 samples:",
                     r"kvm_mmu_notifier_clear_flush_young +40.0% -> +8.0% +2.0% -> +2.0%",
                     r"rmap_walk +20.0% -> 20.0% .*", r"queued_write_lock +2.0% -> +- .*"):
            self.assertRegex(text, f"(?m)^{line}$")
        self.assertNotRegex(text, "wrapper_|link_|other, |aging, read|[Ee]mulated")
        self.assertIn("Mann-Whitney", self.kvmpress("compare", "a", "b", "--all").stdout)

    def test_folding_hides_neither_a_regression_nor_what_upsets_the_gate(self):
        after = {"m17": SLOWER, "m33": NOISY}
        self.write("t.csv", "label,metric,value,better\n" + "".join(
            f"{label},m{n},{value},higher\n" for label in "ab" for n in range(60)
            for value in (after.get(f"m{n}", STEADY) if label == "b" else STEADY)))
        text = self.screen("t.csv", "--fail-if-worse", "5", code=1)
        self.assertEqual(re.findall(r"(?m)^(m\d+) .* (\w+)$", text),
                         [("m17", "worse"), ("m33", "unclear")])
        self.assertIn("Judged: 1 worse, 59 unclear.", text)

    def test_a_long_sweep_has_a_column_for_each_point(self):
        for label, vcpus, n in itertools.product("ab", (1, 2, 4, 8, 16, 32), (1, 2)):
            self.contention_run(f"{label}/{vcpus}-{n}", label, vcpus, label == "a",
                                emulated=False, sweep=f"scenario.variant=vcpus-{vcpus}")
        text = self.screen("a", "b")
        self.assertRegex(text, r"latency_p99_us +40 +\+0.0%\S? +80 +-50%\S? +160 +-75%")
        self.assertRegex(text, r"contentions +100 -> +0 +800 -> +0 +3200 -> +0\n")

    def test_an_interval_that_says_nothing_is_not_printed(self):
        self.results("a", [33, 1444])
        self.results("none", [0, 0])
        self.results("b", [1000, 1010])
        for args in (["compare"], ["compare", "--all"], ["report"]):
            text = self.kvmpress(*args, "a", "none").stdout
            self.assertIn("too few runs", text)
            self.assertNotIn("% to ", text)
        self.assertLess(self.compared("a", "none")[0]["ci_low_percent"], -1000)
        self.assertIn("-100.00% to -93.68%", self.screen("b", "none"))

    def test_metrics_chosen_afterwards_are_judged_alone_and_marked(self):
        self.cost_runs("a")
        self.cost_runs("b", lambda name, n: 1.05 if "evict" in name else 1)
        chosen = ["a", "b", "--metric", "huge-*.damon_old", "--metric", "*.aging.write.acq*"]
        self.assertEqual([(change["metric"], change["judged"])
                          for change in self.compared(*chosen)],
                         [("huge-16.damon_old", True), ("huge-64.damon_old", True),
                          ("locks.mmu_lock.aging.write.acquisitions", True)])
        self.assertEqual(self.output["chosen_afterwards"], chosen[3::2])
        texts = [self.screen(*chosen, "--fail-if-worse", "3", "--junit", "j.xml"),
                 self.kvmpress("compare", "--all", *chosen).stdout,
                 self.kvmpress("report", *chosen, "--mail", "--html", "r.html",
                               "--markdown", "r.md").stdout]
        for text in texts + [(self.tmp / name).read_text() for name in ("j.xml", "r.html", "r.md")]:
            self.assertIn("chosen afterwards", text)
            self.assertNotIn("evict", text)
        self.assertExit(self.kvmpress("compare", "a", "b", "--metric", "refalt"), 2,
                        "the nearest is small-1k.refault")

    def test_a_chosen_time_from_an_emulator_is_still_not_judged(self):
        self.results("a", STEADY, emulated=True)
        self.results("b", SLOWER, emulated=True)
        self.assertEqual([change["judged"] for change in self.compared(".", "--metric", "*")],
                         [False, True])
