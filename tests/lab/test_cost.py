# SPDX-License-Identifier: MIT
"""The counted clock. Its figures are counts of instructions, so tests may assert on them."""
import json

from lab.costs import CostCase, judged
from lab.results import RUN_SECONDS
from support import PLAIN, full_only, run


class Cost(CostCase):
    """test_toy_source.py has Linux 6.12 on x86-64."""

    def counted(self, *args):
        result = self.passing("aging-cost", *args)
        self.assertCounted(result)
        return result

    @full_only
    def test_linux_7_3_does_not(self):
        result = self.counted("--kernel=apt:7.3")
        self.assertEqual([self.locked(result, f"aging.{mode}") for mode in ("read", "write")],
                         [0, 0])
        self.assertGreater(self.locked(result, "eviction.write"), 0)

    @full_only
    def test_arm64(self):
        result = self.counted("--arch=aarch64", "--kernel=apt:7.3")
        self.assertGreater(self.value(result, "locks.mmu_lock.aging.write.held_instructions"), 0)
        self.assertGreater(self.locked(result, "fault.read"), 0)

    @full_only
    def test_power_says_that_its_unlock_is_inlined(self):
        result = self.counted("--arch=ppc64le")
        self.assertGreater(self.locked(result, "aging.write"), 0)
        self.assertGreater(self.locked(result, "fault.write"), 0)
        self.assertIn("--config locks",
                      result["unmeasured"]["locks.mmu_lock.aging.write.held_instructions"])

    @full_only
    def test_ten_boots_agree_to_within_one_percent_and_pass_the_gate(self):
        done = run(PLAIN / "kvmpress", "ab", "aging-cost", "--kernel=apt:6.12", "--kernel=apt:6.12",
                   "--runs=5", "--fail-if-worse=3", "-o", self.tmp / "out", timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertIn("runs a side are enough", " ".join(done.stdout.split()))
        results = [json.loads(path.read_text()) for path in self.tmp.glob("out/*/*/result.json")]
        boots = [judged(result) | {
            "probe": self.value(result, "locks.mmu_lock.probe_cost_instructions")}
            for result in results]
        self.assertEqual(len(boots), 10)
        for name in boots[0]:
            values = [boot[name] for boot in boots]
            self.assertLess(max(values) / min(values), 1.01, (name, values))
