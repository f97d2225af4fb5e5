# SPDX-License-Identifier: MIT
"""The counted clock, the workload cost and probes that go by the phase, without a VM."""
import shlex

from support import SANITIZED, Case, run


class Plans(Case):
    def kvmpress(self, line):
        return run(SANITIZED / "kvmpress", *shlex.split(line), "--dry-run", cwd=self.tmp)

    def plan(self, line):
        done = self.kvmpress(line)
        self.assertExit(done, 0)
        return done.stdout

    def test_each_architecture_counts(self):
        for arch, part in (("x86_64", "tsc_early_khz=1000000 "), ("aarch64", "-M virt,"),
                           ("ppc64le", "-M pseries,cap-nested-hv=on")):
            plan = self.plan("run aging-cost --arch " + arch)
            for wanted in (part, "-icount shift=0", "in phase locks: holds of"):
                self.assertIn(wanted, plan)
        self.assertNotIn("icount", self.plan("run aging-cost --set lab.clock=real"))

    def test_ab_does_two_runs_a_side_only_if_they_are_counted(self):
        for flags, runs in (("", 2), ("--runs 3", 3), ("--set lab.clock=real", 5)):
            plan = self.plan("ab aging-cost --kernel apt:6.1 --kernel apt:6.12 " + flags)
            self.assertEqual(len(plan.splitlines()), 2 * runs)

    def test_what_would_spoil_the_figures_gets_a_warning(self):
        self.assertIn("so none is judged", self.plan("run aging-cost --set probe.mmu_lock=y"))
        self.assertIn("does nothing for cost", self.plan("run aging-cost --duration 5"))
        self.assertNotIn("warning", self.plan("run aging-cost"))

    def test_contention_sweeps_the_vcpus(self):
        plan = self.plan("run aging-contention")
        for part in ("1 vCPU,", "64 vCPUs,", "auto of 2M, flat out", "write --discard"):
            self.assertIn(part, plan)

    def test_refusals(self):
        cost = "aging-cost --set 'phase.locks.cost=%s'"
        for line, said in (
                ("smoke --set lab.clock=counted", "Linux guest is far too slow"),
                ("aging-cost --set lab.cpus=2", "set lab.cpus = 1"),
                ("aging-cost --set lab.accel=kvm", "only the emulator"),
                ("aging-cost --set aging.driver=damon", "nothing else may"),
                ("aging-cost --set pressure.overcommit=2", "nothing else may"),
                ("aging-cost --set guest.count=2", "guest.count = 1"),
                ("aging-cost --set guest.backing=memfd", "anonymous memory"),
                ("aging-cost --set guest.memory=64M", "take 128M"),
                ("aging-cost --set probe.profile=lock", 'no phase "lock"'),
                (cost % "tiny", "give small, huge, mthp, shmem or shmem-mthp"),
                (cost % "mthp --pages 100", "must be a multiple"),
                (cost % "shmem --no-aging", "nothing to measure"),
                (cost % "huge --no-aging", "nothing to measure"),
                (cost % "small --pages 0", "--pages"),
                ("bare --set 'phase.read.touch=read --discard'", "goes with write")):
            with self.subTest(line):
                self.assertExit(self.kvmpress("run " + line), 2, said)
