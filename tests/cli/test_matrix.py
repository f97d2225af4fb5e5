# SPDX-License-Identifier: MIT
"""Batches of runs without a VM: a native run without root ends at once, as a skip."""
import json
import shlex
import shutil
import signal
import xml.etree.ElementTree as ElementTree

from support import ROOT, SANITIZED, UNPRIVILEGED, Case, run

SAME_PLAN = "have the same plan"


class Batches(Case):
    def setUp(self):
        super().setUp()
        for file in (SANITIZED / "kvmpress", ROOT / "host-scripts/scenarios/smoke.ini",
                     ROOT / "host-scripts/scenarios/memcg-overhead.ini"):
            shutil.copy(file, self.tmp)
        self.tmp.chmod(0o777)

    def kvmpress(self, line, **options):
        return run("./kvmpress", *shlex.split(line), cwd=self.tmp, **UNPRIVILEGED, **options)

    def result(self, folder):
        return json.loads((self.tmp / "out" / folder / "result.json").read_text())

    def test_each_cell_has_a_folder_and_a_label_and_all_have_three_summaries(self):
        done = self.kvmpress("run ./smoke.ini --native --label x -o out --junit j.xml"
                             " --matrix pressure.overcommit=2,3 --matrix Host.THP=never,always")
        self.assertExit(done, 4, "cell 4 of 4")
        self.assertNotIn(SAME_PLAN, done.stderr)
        result = self.result("2-pressure.overcommit=2_host.thp=always")
        self.assertEqual(result["label"], "x/pressure.overcommit=2,host.thp=always")
        self.assertEqual(result["scenario"]["settings"]["host.thp"], "always")
        table = (self.tmp / "out/summary.txt").read_text()
        self.assertTrue(done.stdout.endswith(table))
        self.assertRegex(table, r"\npressure.overcommit=3,host.thp=never +skip")
        self.assertIn("\nok 4 pressure.overcommit=3,host.thp=always # SKIP --native needs root\n",
                      (self.tmp / "out/summary.ktap").read_text())
        for name in ("out/summary.xml", "j.xml"):
            self.assertEqual(len(ElementTree.parse(self.tmp / name).findall(".//testsuite")), 4)

    def test_stress_prints_one_nested_ktap(self):
        done = self.kvmpress("stress --native --only data-survives -o out"
                             " --matrix host.lru_gen=y,n")
        self.assertExit(done, 4)
        lines = [line.split(" # ")[0] for line in done.stdout.splitlines()
                 if not line.lstrip().startswith("#")]
        nested = ["  KTAP version 1", "  1..1", "  ok 1 data-survives"]
        self.assertEqual(lines, ["KTAP version 1", "1..2", *nested, "ok 1 host.lru_gen=y",
                                 *nested, "ok 2 host.lru_gen=n"])

    def test_variants_are_one_more_dimension(self):
        done = self.kvmpress("run ./memcg-overhead.ini --dry-run --matrix host.thp=never,always")
        self.assertExit(done, 0)
        self.assertEqual([line.split()[1] for line in done.stdout.splitlines()
                          if line.startswith("cell ")],
                         [f"host.thp={thp}/{variant}" for thp in ("never", "always")
                          for variant in ("limited", "unlimited", "disabled")])

    def test_a_cell_that_cannot_be_planned_here_does_not_stop_the_rest(self):
        done = self.kvmpress("run ./memcg-overhead.ini --native --set scenario.variant=unlimited"
                             " -o out --matrix 'phase.os.micro=chase --size 512G,os'")
        self.assertExit(done, 4, "cell 2 of 2")
        self.assertRegex(done.stdout, "512G: skip: the host has .* free")
        self.assertIn("needs root", self.result("2-phase.os.micro=os")["reasons"][0])

    def test_a_mistake_in_any_cell_starts_nothing(self):
        for args, complaint in {
                "--matrix guest.vcpus=1,x": 'cell guest.vcpus=x: --set: guest.vcpus: "x"',
                "--matrix guest.vcpu=1,2": "nearest is guest.vcpus",
                "--matrix guest.vcpus": "is not KEY=A,B",
                "--matrix guest.memory=1G,1M": "cell guest.memory=1M",
                "--matrix guest.vcpus=1,2 --set guest.vcpus=3": "both set guest.vcpus",
                "--matrix guest.vcpus=1,2 -o .": "not empty"}.items():
            with self.subTest(args):
                self.assertExit(self.kvmpress(f"run ./smoke.ini {args}"), 2, complaint)
                self.assertFalse((self.tmp / "kvmpress-results").exists())

    def test_variants_with_the_same_plan_are_told_so(self):
        for line, same in {
                "ab ./smoke.ini --native --vary lab.append=a --vary lab.append=b": True,
                "ab ./smoke.ini --vary lab.append=a --vary lab.append=b": False,
                "ab ./smoke.ini --vary aging.interval=1s --vary aging.interval=2s": True,
                "ab ./smoke.ini --vary guest.timeout=100 --vary guest.timeout=101": False,
                "run ./smoke.ini --matrix pressure.overcommit=2,2.0": True,
                "run ./memcg-overhead.ini --native": False}.items():
            with self.subTest(line):
                done = self.kvmpress(f"{line} --dry-run")
                self.assertExit(done, 0)
                self.assertEqual(SAME_PLAN in done.stderr, same, done.stderr)

    def test_an_ignored_sigchld_hangs_nothing(self):
        for line in ("ab ./smoke.ini --native --vary guest.vcpus=1 --vary guest.vcpus=2",
                     "run ./smoke.ini --native --matrix guest.vcpus=1,2"):
            with self.subTest(line):
                self.assertExit(self.kvmpress(line, timeout=60, preexec_fn=lambda: signal.signal(
                    signal.SIGCHLD, signal.SIG_IGN)), 4, "needs root")

    def test_batches_that_start_in_one_second_get_folders_of_their_own(self):
        for _ in range(4):
            self.assertExit(self.kvmpress("run ./smoke.ini --native --matrix guest.vcpus=1"), 4)
        self.assertEqual(len(list((self.tmp / "kvmpress-results").iterdir())), 4)
