# SPDX-License-Identifier: MIT
"""Replays as far as they go without a VM: their plans, and the reports on made-up results."""
import json
import re
import shlex

from cli.made_up import ResultsCase, metric

BARE = "[guest]\nkind = bare\n[lab]\nswap = ram\n[phase a]\n"


class Plans(ResultsCase):
    def plan(self, code, line, *complaints):
        done = self.kvmpress(*shlex.split(line), "--dry-run")
        self.assertExit(done, code, *complaints)
        return done.stdout

    def test_every_architecture_replays_as_many_pages(self):
        for arch in ("x86_64", "aarch64", "ppc64le"):
            self.assertIn("hot: 20480 accesses after 2048 of warm-up, to 2048 pages, of which it"
                          " may keep 1024", self.plan(0, f"run reclaim-quality --arch {arch}"))

    def test_a_gate_is_allowed_and_needs_only_two_runs(self):
        vary = ["--vary=host.lru_gen=n", "--vary=host.lru_gen=y"]
        for scenario in ("reclaim-quality", "reclaim-sharing"):
            self.plan(0, f"ab {scenario} {shlex.join(vary)} --fail-if-worse 3")
            done = self.kvmpress("ab", scenario, *vary, "--print-jobs", "-o", "out")
            self.assertExit(done, 0)
            self.assertEqual(len(done.stdout.splitlines()), 2)
        self.plan(0, "ab --kernel apt:6.1 --kernel apt:6.12 --fail-if-worse 3 --set"
                  " 'phase.read.load=-c1 -t1 --ratio 0:1 --key-maximum 1400 --key-pattern R:H'")

    def test_counts_beside_an_aging_driver_get_the_usual_runs(self):
        done = self.kvmpress("ab", "reclaim-quality", "--kernel=apt:6.1", "--kernel=apt:6.12",
                             "--set=aging.driver=lru_gen", "--print-jobs", "-o", "out")
        self.assertExit(done, 0)
        self.assertGreater(len(done.stdout.splitlines()), 2)

    def test_each_guest_has_its_own_line_and_size(self):
        plan = self.plan(0, "run --set guest.count=3 --set pressure.by=shared"
                         " --set guest.memory=auto --set phase.read.load.2=IDLE"
                         " --set 'phase.fill.load.1=-c1 -t1 --ratio 1:0"
                         " --key-pattern P:P -n allkeys --key-maximum 9000 -d 32000 --verify'")
        self.assertRegex(plan, r"guest 1 has a footprint of 3\d\d\S*M, and its part is 15\d\S*M")
        self.assertIn("guest 2: idle", plan)
        self.assertRegex(plan, r"guest 0 +1 vCPU, 5\d\dM")

    def test_bad_input_is_named(self):
        for lines, complaint in (
                ("touch = hot --move 5", "hot takes no --move"),
                ("touch = hoot", "uniform, hot, zipf"),
                ("touch = --count 5 hot", "start with a pattern"),
                ("touch = hot --count 5 --rounds 2", "keep one"),
                ("touch = hot --count 200000000", "at most 200000000 accesses"),
                ("touch = hot --folio 3", "power of two"),
                ("touch = hot --pages 300", "cannot hold a limit below 256"),
                ("touch = hot\n[pressure]\nby = none", "nothing to count"),
                ("touch = read\nlru_gen = n", "only a phase that counts refaults"),
                ("touch = hot\ntouch.1 = idle", "guest.count is 1"),
                ("touch = hot\nload.0 = -n 5", "this phase has another"),
                ("touch = idle", "one guest beside others"),
                ("touch = hot\ntouch.0 = idle", "every guest has a line of its own"),
                ("touch = hot\ntouch.1 = read\n[guest]\ncount = 2", "start with a pattern"),
                ("touch = hot\ntouch.1 = hot --folio 4\n[guest]\ncount = 2", "same --folio"),
                ("touch = hot\ntouch.00 = idle", "unknown key"),
                ("touch = trace", "give one file"),
                ("touch = trace gone.csv", "cannot read the trace gone.csv"),
                ("touch = trace .", "regular file")):
            with self.subTest(lines):
                self.plan(2, "run " + self.write("t.ini", BARE + lines), complaint)

    def test_a_bad_or_oversized_trace_names_its_line(self):
        self.write("t.ini", BARE + "touch = trace t.csv")
        self.write("t.csv", "\ufeff" + "".join(f"{n}\r\n" for n in range(600)))
        self.assertIn("600 accesses after 0 of warm-up, to 600 pages", self.plan(0, "run t.ini"))
        self.plan(2, "run t.ini --set guest.memory=2M", "t.csv:513: ", "raise guest.memory")
        self.write("t.csv", b"1\n2\n\0")
        self.plan(2, "run t.ini", "t.csv:3: this is not text")
        with open(self.tmp / "t.csv", "ab") as file:
            file.truncate((256 << 20) + 1)
        self.plan(2, "run t.ini", "t.csv:3: a trace holds at most 256M")


class Reports(ResultsCase):
    def runs(self, label, counts, repeats=True):
        for n, refaults in enumerate(counts):
            phases, metrics = [], {"hot.host.boot": metric(n, "events")}
            for name, kept, lru_gen in (("hot", 1000, "y"), ("tight", 500, "y"),
                                        ("classic", 1000, "n")):
                phases.append({"name": name, "workload": "touch", "reported": ["refaults"],
                               "command": "touch <hot>", "list_hash": "1", "pressure": "cgroup",
                               "lru_gen": lru_gen})
                figures = {"refaults_lru": 900, "refaults_optimum": 400, "ops": 10000,
                           "pages": 2000, "kept_pages": kept, "host.pswpout": refaults,
                           "cgroup.pgscan": 4e6 / refaults}
                metrics |= {f"{name}.{key}": metric(value, "") for key, value in figures.items()}
                metrics[f"{name}.refaults"] = {**metric(refaults, "faults", "lower"),
                                               "repeats": repeats}
            self.measured(f"{label}/{n}", label, metrics, phases)

    def test_two_runs_decide_the_gate_only_where_counts_are_known_to_repeat(self):
        for after, repeats, code in (([1000, 1005], True, 0), ([1050, 1050], True, 1),
                                     ([800, 800], True, 0), ([1050, 1050], False, 3)):
            with self.subTest(after=after, repeats=repeats):
                self.runs("a", [1000, 1000], repeats)
                self.runs("b", after, repeats)
                self.assertExit(self.kvmpress("compare", "a", "b", "--fail-if-worse=3"), code)
                self.assertExit(self.kvmpress("compare", "a", "b", "--fail-if-worse=3", "--bisect"),
                                125 if code == 3 else code)

    def test_a_gain_is_shown_beside_the_work_that_bought_it(self):
        self.runs("a", [1000, 1000])
        self.runs("b", [800, 800])
        for command in ("compare", "report"):
            self.assertRegex(self.kvmpress(command, "a", "b").stdout,
                             r"\nhot +1000 -> +800 +900 +400 +-20.00% +\+25.00%\n")
        trend = json.loads(self.kvmpress("report", "--benchmark-json", "b").stdout)
        self.assertEqual({entry["name"]: entry["value"] for entry in trend},
                         {f"{name}.refaults": 800 for name in ("hot", "tight", "classic")})

    def test_the_phases_with_one_list_share_a_plot(self):
        self.runs("a", [1000, 1000])
        self.runs("b", [800, 800])
        self.assertExit(self.kvmpress("report", "--html=r.html", "a", "b"), 0)
        [plot] = re.findall(r"Refaults in 100 accesses: touch &#60;hot&#62;.*",
                            (self.tmp / "r.html").read_text())
        lines = re.findall(r'<g class="(c[01].*?)">(.*?)</g>', plot)
        # The axes go to 100% across 770 units from 80 on, and to 10 up 330 units from 340.
        self.assertEqual({name: re.findall(r'cx="(\S+)" cy="(\S+)"', body) for name, body in lines},
                         {"c0": [("272.5", "10.0"), ("465.0", "10.0")],
                          "c0 dashed": [("465.0", "10.0")],
                          "c1": [("272.5", "76.0"), ("465.0", "76.0")],
                          "c1 dashed": [("465.0", "76.0")]})
        self.assertIn("<title>the optimum</title><polyline", plot)
