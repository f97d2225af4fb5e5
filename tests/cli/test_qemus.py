# SPDX-License-Identifier: MIT
"""The lab's command line for each version of QEMU, and for each shape of lab."""
import os
import shlex

from support import SANITIZED, Case, run

TRACED = "--set=lab.cpus=2 --trace=kvm:kvm_exit,kvm_age_gfn"


class Qemus(Case):
    def kvmpress(self, version, args):
        for arch in ("x86_64", "aarch64", "ppc64"):
            qemu = self.tmp / f"qemu-system-{arch}"
            qemu.write_text(f"#!/bin/sh\necho 'QEMU emulator version {version} (Debian 1:9.9)'\n")
            qemu.chmod(0o755)
        return run(SANITIZED / "kvmpress", "run", *shlex.split(args), cwd=self.tmp,
                   env={**os.environ, "PATH": f"{self.tmp}:{os.environ['PATH']}"})

    def plan(self, version, args=""):
        done = self.kvmpress(version, f"--dry-run {args}")
        self.assertExit(done, 0)
        return done.stdout

    def test_a_workaround_is_only_for_the_versions_that_need_it(self):
        for version, needed in (("6.2.0", True), ("8.0.5", True), ("8.1.0", False),
                                ("10.0.13", False), ("unknown", True)):
            with self.subTest(version):
                plan = self.plan(version, TRACED)
                self.assertEqual(plan.count("clearcpuid=141"), 2 * needed)
                self.assertEqual("tcg,thread=single" in plan, needed)

    def test_a_guest_does_without_xsave_where_it_would_lose_registers(self):
        for version, needed in (("7.2.0", True), ("8.1.0", True), ("8.2.0", False)):
            lab, guest = self.plan(version).split("\nguest 0")
            self.assertEqual(("noxsave" in lab, "noxsave" in guest), (False, needed), version)

    def test_the_cpus_take_turns_only_while_functions_are_traced(self):
        for args in ("--set=lab.cpus=2 --trace=kvm:kvm_exit", "--trace=kvm_age_gfn"):
            self.assertNotIn("thread=single", self.plan("7.2.0", args))

    def test_linux_guests_get_the_shadow_mmu_only_where_nested_paging_is_broken(self):
        for version, args, needed in (("6.2.0", "", True), ("6.2.0", "bare", False),
                                      ("7.2.0", "", False), ("unknown", "", False)):
            plan = self.plan(version, args)
            for part in ("kvm_amd.npt=0", "-cpu qemu64,+svm", "uses its shadow MMU"):
                self.assertEqual(part in plan, needed, (version, args, part))

    def test_one_that_is_too_old_is_a_skip(self):
        for version, args, need in (
                ("6.2.0", "aging-cost", "a counted lab of ppc64le needs QEMU 7.0"),
                ("6.2.0", "smoke", "a lab of ppc64le needs QEMU 7.0"),
                ("7.2.0", "--set=lab.cpus=4 --set=lab.threads=4",
                 "QEMU 8.1, and this machine has 7.2")):
            self.assertExit(self.kvmpress(version, f"--arch=ppc64le {args}"), 4, need)
        self.assertExit(self.kvmpress("6.2.0", "--arch=aarch64"), 4, "needs QEMU 7.1")

    def test_a_power_lab_that_would_corrupt_its_guest_is_a_skip(self):
        for version in ("8.2.0", "11.1.4"):
            self.assertExit(self.kvmpress(version, "--arch=ppc64le"), 4, "loses dirty bits")
        self.assertIn("may lose dirty bits", self.plan("10.0.13", "bare --arch=ppc64le"))
        self.assertNotIn("dirty bits", self.plan("8.1.0", "--arch=ppc64le") + self.plan("10.0.13"))

    def test_every_cpu_of_a_power_lab_is_sent_to_our_device_tree(self):
        plan = self.plan("7.2.0", "--arch=ppc64le --set=lab.cpus=2 --set=lab.nodes=2")
        self.assertIn(" -device loader,addr=0x1200000,file=/proc/self/fd/7,force-raw=on"
                      " -device loader,addr=0x1100000,data=0x3c60012048000012,data-len=8,data-be=on"
                      " -device loader,addr=0x1100000,cpu-num=0"
                      " -device loader,addr=0x1100000,cpu-num=1\n", plan)
        self.assertNotIn("no huge pages", plan)

    def test_the_tree_makes_way_for_a_scratch_disk(self):
        plan = self.plan("7.2.0", "vm-scalability --fit --arch=ppc64le")
        self.assertRegex(plan, "id=disk3,[^ ]*/fd/7 .* loader,[^ ]*/fd/8,")

    def test_other_labs_keep_qemus_tree(self):
        for args, warned in (("", False), ("aging-cost --arch=ppc64le", False),
                             ("--arch=ppc64le --set=lab.qemu_args=-smp\\ 2", True)):
            plan = self.plan("7.2.0", args)
            self.assertEqual(("loader" in plan, "no huge pages" in plan), (False, warned), args)

    def test_pinned_vcpus_take_whole_cores_of_a_lab_with_threads(self):
        plan = self.plan("7.2.0", "--set=lab.cpus=16 --set=lab.nodes=2 --set=lab.threads=2"
                         " --set=guest.nodes=1 --set=guest.vcpus=3 --set=guest.pin=vcpu")
        self.assertIn("-smp 16,sockets=2,cores=4,threads=2", plan)
        self.assertIn("a vCPU on each of CPUs 10,12,14, other threads on CPUs 8-9", plan)

    def test_labs_that_make_no_sense(self):
        for args, complaint in (("--set=lab.cpus=3 --set=lab.threads=2", "lab.cpus=4"),
                                ("--set=lab.init=systemd", "--set lab.disk=FILE"),
                                ("--set=lab.disk=/bin/sh", "--set lab.init=systemd"),
                                ("--set=lab.init=systemd --set=lab.disk=no", "cannot read no"),
                                ("--kvm --native", "excludes --native")):
            self.assertExit(self.kvmpress("7.2.0", f"--dry-run {args}"), 2, complaint)

    def test_kvm_is_one_flag(self):
        plan = self.plan("7.2.0", "--kvm")
        self.assertIn("-accel kvm -cpu host", plan.splitlines()[1])
        self.assertNotIn("clearcpuid", plan)
