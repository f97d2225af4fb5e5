# SPDX-License-Identifier: MIT
"""Whoever bisects needs a healthy kernel to pass every time."""
import json
import os

from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run

PERCENT = int(os.environ.get("KVMPRESS_REPEAT_PERCENT", 100))


class Repeats(ResultCase):
    def always_passes(self, times, *args):
        times, second_boots = max(times * PERCENT // 100, 1), 0
        for number in range(times):
            with self.subTest(args=args, run=number):
                out = self.folder()
                self.assertExit(run(PLAIN / "kvmpress", *args, "-o", out, timeout=RUN_SECONDS), 0)
                warnings = json.loads((out / "result.json").read_text())["warnings"]
                second_boots += any("first boot" in warning for warning in warnings)
        print(f"     {' '.join(args)}: {times} runs, {second_boots} booted twice", flush=True)

    @full_only
    def test_the_smoke_scenario(self):
        self.always_passes(50, "run")

    @full_only
    def test_the_exact_tier(self):
        self.always_passes(100, "stress", "--tier=exact")
