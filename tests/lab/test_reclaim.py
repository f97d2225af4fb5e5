# SPDX-License-Identifier: MIT
"""Refaults. They are counts, so tests may assert on them."""
import json

from lab.refaults import RefaultCase
from lab.results import RUN_SECONDS, ResultCase, ScriptCase, copy_in
from mutants import build, corpus
from support import PLAIN, full_only, run

CASES = "kept shared:shared shared:node trace unheld preempted interrupted"
LOAD = "-c1 -t1 --key-maximum=700 -d 32000 --verify"


class Cases(ScriptCase):
    script = "reclaim-cases"
    arguments = [*copy_in("chrt"), "--set=lab.swap=ram", "--set=lab.memory=1G"]

    def cases_beside(self, name):
        return CASES.split()

    def test_a_host_that_keeps_the_hot_set_passes_without_a_swap_in(self):
        result = self.case("kept", 0, "pass")
        self.assertEqual([self.value(result, f"a.{name}") for name in
                          ("refaults", "refaults_optimum", "host.pswpin", "ops")], [0, 0, 0, 2048])

    def test_a_hot_guest_gains_memory_from_an_idle_one(self):
        for by in ("shared", "node"):
            with self.subTest(by):
                result = self.case(f"shared:{by}", 0, "pass")
                hot, idle = (self.value(result, f"a.guest{n}.memory_share") for n in (0, 1))
                self.assertAlmostEqual(hot + idle, 100)
                self.assertGreater(hot, idle)
                self.assertEqual(self.value(result, "a.guest1.refaults"), 0)
                self.assertEqual(self.value(result, "a.guest0.refaults"),
                                 self.value(result, "a.refaults"))

    def test_a_trace_is_replayed(self):
        result = self.case("trace", 0, "pass")
        kept = self.value(result, "a.kept_pages")
        self.assertEqual([self.value(result, f"a.{name}")
                          for name in ("pages", "ops", "refaults_lru")], [1500, 6000, 6000])
        self.assertAlmostEqual(self.value(result, "a.refaults_optimum"), 4 * (1500 - kept), delta=4)
        self.assertGreaterEqual(self.value(result, "a.refaults"), 4 * (1500 - 750))

    def test_a_guest_that_outgrows_its_limit_fails_and_has_no_figure(self):
        result = self.case("unheld", 1, "fail", "does not hold it to its limit")
        self.assertNotIn("a.refaults", result["metrics"])

    def test_a_replay_that_was_preempted_says_that_it_may_not_repeat(self):
        self.assertRegex("".join(self.case("preempted", 0, "pass")["warnings"]),
                         "phase a: a task of higher priority preempted the replay")

    def test_guests_that_wait_for_their_turn_can_be_interrupted(self):
        result = self.case("interrupted", 130, "interrupted")
        self.assertNotIn("a.refaults", result["metrics"])


class Scenarios(RefaultCase):
    def gate(self, code, *args, scenario="reclaim-quality"):
        out = self.folder()
        done = run(PLAIN / "kvmpress", "ab", scenario, "--fail-if-worse=3", "-o", out, *args,
                   timeout=2 * RUN_SECONDS)
        self.assertExit(done, code)
        return [json.loads(path.read_text()) for path in out.glob("*/*/result.json")]

    def test_a_healthy_kernel_chooses_about_as_well_as_lru(self):
        self.assertChoosesWell(self.passing("reclaim-quality"))

    @full_only
    def test_ten_boots_agree_to_within_one_percent_and_pass_the_gate(self):
        results = self.gate(0, "--kernel=apt:6.12", "--kernel=apt:6.12", "--runs=5")
        self.assertEqual(len(results), 10)
        self.assertBootsAgree(results)

    @full_only
    def test_arm64_and_power(self):
        for arch in ("aarch64", "ppc64le"):
            results = []
            for _ in range(2):
                self.tmp = self.folder()
                results.append(self.passing("reclaim-quality", f"--arch={arch}"))
            self.assertChoosesWell(results[0])
            self.assertBootsAgree(results)

    @full_only
    def test_guests_that_share_a_limit_repeat(self):
        results = self.gate(0, "--kernel=apt:6.12", "--kernel=apt:6.12", "--runs=5",
                            scenario="reclaim-sharing")
        for phase in results[0]["phases"]:
            values = [self.value(result, f"{phase['name']}.guest0.refaults") for result in results]
            self.assertLess(max(values) / min(values), 1.01, (phase["name"], values))

    @full_only
    def test_the_gate_fails_a_kernel_that_mishears_kvm(self):
        [kernel] = build.build_all(PLAIN / "kvmpress", [build.Kernel("x86_64")],
                                   corpus.load()).values()
        for fault in ("never-young", "always-young", "unforced-walk-ignores-kvm", "rmap-skips-kvm"):
            with self.subTest(fault):
                self.gate(1, "--kernel", kernel, "--vary=lab.append=",
                          f"--vary=lab.append=mutant={fault}")

    @full_only
    def test_a_trace_reaches_the_lab(self):
        (self.tmp / "my keys.txt").write_text("".join(f"k{n * n % 1801}\n" for n in range(5000)))
        (self.tmp / "t.ini").write_text("[guest]\nkind = bare\n[lab]\nswap = ram\n[phase a]\n"
                                        f"touch = trace '{self.tmp}/my keys.txt'\n")
        result = self.passing(self.tmp / "t.ini")
        self.assertEqual([self.value(result, f"a.{name}") for name in ("pages", "ops")],
                         [901, 5000])


class Memcached(ResultCase):
    @full_only
    def test_a_hot_guest_beside_an_idle_one_has_its_rows_and_its_share(self):
        result = self.passing(settings=[
            "guest.count=2", "pressure.by=shared", "pressure.limit=20M", "phase.read.load.1=idle",
            f"phase.fill.load={LOAD} --ratio 1:0 --key-pattern=P:P -n allkeys",
            f"phase.read.load={LOAD} --ratio 0:1 -n 900 --key-pattern=R:H --hot-move-requests 300"])
        hot, cold = (self.value(result, f"read.{row}.ops") for row in ("hot", "cold"))
        self.assertEqual(hot + cold, 900)
        self.assertAlmostEqual(hot, 810, delta=40)
        self.assertEqual(self.value(result, "read.hot.hits"), hot)
        self.assertAlmostEqual(self.value(result, "read.swap_ins_per_op"),
                               self.value(result, "read.guest0.swap_ins") / 900)
        self.assertGreater(self.value(result, "read.guest0.memory_share"),
                           self.value(result, "read.guest1.memory_share"))
        self.assertIn("Each guest in phase read", self.done.stdout)
