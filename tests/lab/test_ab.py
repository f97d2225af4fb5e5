# SPDX-License-Identifier: MIT
import json
import os
import re
from xml.etree import ElementTree

from cli.procedure import host_script
from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run, wait_for

KVMPRESS = PLAIN / "kvmpress"
VARY = "--vary pressure.overcommit=1.5 --vary pressure.overcommit=4".split()
HOT = """\
[guest]
kind = bare
memory = 16M
[phase fill]
touch = write
[phase read]
touch = read --random --count 2000
"""


class Ab(ResultCase):
    def assertFindsMoreSwapIns(self, output, runs):
        compared = json.loads(output)
        [change] = [change for change in compared["comparisons"] if change["judged"]]
        self.assertEqual((change["metric"], change["base"], change["verdict"]),
                         ("read.host.pswpin", VARY[1], "changed"), change)
        self.assertGreater(change["mean_change_percent"], 0)
        self.assertEqual(compared["warnings"], [])
        [metric] = [metric for metric in compared["metrics"] if metric["judged"]]
        self.assertEqual([side["count"] for side in metric["labels"].values()], [runs, runs])
        print(f"     {change['mean_change_percent']:+.0f}%, p = {change['p_adjusted']:.2g}")

    def test_the_tighter_limit_swaps_more_and_the_mails_commands_repeat_both(self):
        (self.tmp / "hot.ini").write_text(HOT)
        done = run(KVMPRESS, "ab", "hot.ini", *VARY, "--runs=2", "--json", "-o", "out",
                   cwd=self.tmp, timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertEqual(re.findall(r"run \d of 4: out/(\d)-", done.stderr), list("1221"))
        [metric] = [metric for metric in json.loads(done.stdout)["metrics"] if metric["judged"]]
        loose, tight = (metric["labels"][label] for label in VARY[1::2])
        self.assertEqual((loose["count"], tight["count"]), (2, 2))
        self.assertGreater(tight["mean"], loose["mean"])

        mail = run(KVMPRESS, "report", "--mail", self.tmp / "out").stdout
        self.assertNotIn("GUEST $", mail)
        script = host_script(mail)
        elsewhere = self.folder()
        self.assertExit(run("bash", "-ec", script, cwd=elsewhere, timeout=RUN_SECONDS,
                            env={**os.environ, "PATH": f"{PLAIN}:{os.environ['PATH']}"}), 0)
        again = [json.loads(path.read_text()) for path in elsewhere.glob("*/*/result.json")]
        self.assertEqual({it["label"]: round(it["plan"]["overcommit"], 1) for it in again},
                         {VARY[1]: 1.5, VARY[3]: 4})
        self.assertEqual((elsewhere / "hot.ini").read_text(), HOT)

    @full_only
    def test_the_ci_scenario_passes_fitted_and_is_reported(self):
        result = self.passing("ci", "--fit", "--junit", self.tmp / "j.xml",
                              "--markdown", self.tmp / "out/summary.md")
        self.assertPressed(result)
        suite = ElementTree.parse(self.tmp / "j.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], list("100"))
        self.assertIn(": pass\n", (self.tmp / "out/summary.md").read_text())
        self.assertEqual(result["phases"][1]["latency_ms"]["99"],
                         self.value(result, "read.latency_p99_ms"))
        done = run(KVMPRESS, "report", "--mail", "--html", self.tmp / "r.html", self.tmp / "out")
        self.assertExit(done, 0)
        self.assertLessEqual(max(map(len, done.stdout.splitlines())), 72)
        self.assertRegex(done.stdout, r"(?s)HOST \$ kvmpress run ci.*GUEST \$ memcached.*emulated")
        plots = (self.tmp / "r.html").read_text().split("<figure>")
        self.assertEqual(sum("<polyline" in plot for plot in plots), 6)

    @full_only
    def test_killed_half_way_it_resumes_and_finds_the_difference(self):
        out = self.tmp / "out"
        command = [KVMPRESS, "ab", *VARY, "--runs", "3", "--json", "-o", out]
        first = self.start(*command)
        wait_for((out / f"1-{VARY[1]}/2/series.jsonl").exists, "the fourth run", RUN_SECONDS)
        first.kill()
        kept = {path: text for path in out.glob("*/*/result.json")
                if '"finished": true' in (text := path.read_text())}
        self.assertEqual(len(kept), 3)
        first.wait()
        done = run(*command, timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertEqual({path: path.read_text() for path in kept}, kept)
        self.assertEqual(done.stderr.count("booting the lab\n"), 3)
        self.assertFindsMoreSwapIns(done.stdout, 3)

    @full_only
    def test_its_jobs_run_through_gnu_parallel(self):
        jobs = run(KVMPRESS, "ab", *VARY, "--runs", "3", "--print-jobs", "-o", self.tmp / "out")
        (self.tmp / "jobs").write_text(jobs.stdout)
        self.assertExit(run("parallel", "-j1", "-a", self.tmp / "jobs", timeout=RUN_SECONDS), 0)
        self.assertFindsMoreSwapIns(run(KVMPRESS, "compare", "--json", self.tmp / "out").stdout, 3)
