"""A long run must not make either launcher grow."""
import os
import re
import statistics
import time
from pathlib import Path

from lab.results import RUN_SECONDS, ResultCase
from support import full_only, wait_for

SECONDS = int(os.environ.get("KVMPRESS_SOAK_SECONDS", 1200))
# Its parent is the launcher in the lab.
SAMPLER = ("busybox sh -c 'while :; do busybox grep VmData /proc/$PPID/status;"
           " busybox ls /proc/$PPID/fd | busybox wc -l; busybox sleep 10; done'")
SAMPLE = r"VmData:\s+(\d+) kB\n(\d+)\n"


class Soak(ResultCase):
    def assertFlat(self, whose, samples):
        """A sample may catch a file that is open for a moment, so medians are compared."""
        quarter = len(samples) // 4
        self.assertGreater(quarter, SECONDS // 100)
        for column, (name, slack) in enumerate((("KiB", 64), ("descriptors", 0))):
            first, last = (statistics.median_low(int(sample[column]) for sample in part)
                           for part in (samples[:quarter], samples[-quarter:]))
            print(f"     {whose}: {first} -> {last} {name}", flush=True)
            self.assertLessEqual(last, first + slack)

    @full_only
    def test_memory_and_descriptors_stay_flat(self):
        launcher = self.start(*self.command(
            "--set", "phase.read.load=-t1 -c1 --key-minimum 1 --key-maximum 1400 --ratio 0:1"
            f" --verify --test-time {SECONDS}", "--set", "aging.driver=lru_gen", "--set",
            "aging.interval=5s", "--set", "probe.mmu_lock=y", "--set", f"probe.command={SAMPLER}"))
        series, outside = self.tmp / "out/series.jsonl", []
        wait_for(lambda: series.exists() and '"read"' in series.read_text(), "reads", RUN_SECONDS)
        for _ in range(SECONDS // 10 - 1):
            status = Path(f"/proc/{launcher.pid}/status").read_text()
            outside.append((re.search(r"VmData:\s+(\d+)", status)[1],
                            len(os.listdir(f"/proc/{launcher.pid}/fd"))))
            time.sleep(10)
        self.assertExit(self.finish(launcher, RUN_SECONDS), 0)
        self.assertFlat("outside", outside)
        self.assertFlat("in the lab",
                        re.findall(SAMPLE, (self.tmp / "out/probe-read/output.log").read_text()))
