# SPDX-License-Identifier: MIT
"""The lab's command line for each version of QEMU, and for each shape of lab."""
import os
import shlex

from support import SANITIZED, Case, run

TRACED = "--set=lab.cpus=2 --trace=kvm:kvm_exit,kvm_age_gfn"
POWER_THREADS = "--arch=ppc64le --set=lab.cpus=4 --set=lab.threads=4"


class QemuCase(Case):
    def kvmpress(self, version, args, apt=False):
        """Without apt in PATH, kvmpress has to do with the QEMU that is there."""
        for arch in ("x86_64", "aarch64", "ppc64"):
            qemu = self.tmp / f"qemu-system-{arch}"
            qemu.write_text(f"#!/bin/sh\necho 'QEMU emulator version {version} (Debian 1:9.9)'\n")
            qemu.chmod(0o755)
        path = f"{self.tmp}:{os.environ['PATH']}" if apt else str(self.tmp)
        return run(SANITIZED / "kvmpress", "run", *shlex.split(args), cwd=self.tmp,
                   env={**os.environ, "PATH": path})

    def plan(self, version, args="", apt=False):
        done = self.kvmpress(version, f"--dry-run {args}", apt)
        self.assertExit(done, 0)
        return done.stdout


class Choice(QemuCase):
    def chosen(self, version, args):
        return self.plan(version, args, apt=True).splitlines()[1].split()[1]

    def test_the_machines_own_is_taken_only_where_it_can_do_the_job(self):
        own = "qemu-system-"
        for version, args, chosen in (
                ("7.2.0", "", own), ("10.0.13", "", own), ("6.2.0", "bare", own),
                ("6.2.0", "", "apt:7.2"), ("6.2.0", "--kvm", own), ("unknown", "", "apt:7.2"),
                ("7.0.0", "--arch=aarch64", "apt:7.2"), ("8.2.2", "--arch=aarch64", own),
                ("6.2.0", "--arch=ppc64le", "apt:7.2"), ("8.1.0", "--arch=ppc64le", own),
                ("8.2.2", "--arch=ppc64le", "apt:7.2"), ("12.0.0", "--arch=ppc64le", "apt:7.2"),
                ("10.0.13", "bare --arch=ppc64le", "apt:7.2"),
                ("10.0.13", "aging-cost --arch=ppc64le", "apt:7.2"),
                ("7.2.0", POWER_THREADS, "apt:10.0"), ("8.1.0", POWER_THREADS, own),
                ("11.1.0", POWER_THREADS, own), ("10.0.13", "--set=lab.qemu=apt:7.2", "apt:7.2"),
                ("6.2.0", "--set=lab.qemu=AUTO", "apt:7.2"),
                ("10.0.13", "--arch=ppc64le --set=lab.qemu=./qemu-system-ppc64", f"./{own}")):
            with self.subTest(version=version, args=args):
                self.assertRegex(self.chosen(version, args), f"^{chosen}")

    def test_the_workarounds_are_those_of_the_chosen_one(self):
        self.assertIn("noxsave", self.plan("10.0.13", "--set=lab.qemu=apt:7.2"))
        self.assertNotIn("noxsave", self.plan("7.2.0", "--set=lab.qemu=apt:10.0"))
        self.assertNotIn("dirty bits", self.plan("10.0.13", "--arch=ppc64le", apt=True))

    def test_one_that_is_too_old_is_a_skip_if_no_other_can_be_had(self):
        for version, args, need in (
                ("6.2.0", "aging-cost --arch=ppc64le", "ppc64le needs QEMU 7.0"),
                ("6.2.0", "--arch=ppc64le", "ppc64le needs QEMU 7.0"),
                ("6.2.0", "--arch=aarch64", "needs QEMU 7.1"), ("7.1.0", "", "needs QEMU 7.2"),
                ("7.2.0", POWER_THREADS, "QEMU 8.1, and has 7.2")):
            self.assertExit(self.kvmpress(version, args), 4, need, "KVMPRESS_MIRROR")
        self.assertExit(self.kvmpress("6.2.0", "--set=lab.qemu=qemu-system-x86_64", apt=True), 4,
                        "needs QEMU 7.2", "leave out lab.qemu")

    def test_a_power_lab_that_would_corrupt_its_guest_is_a_skip(self):
        for version, args in (("8.2.0", ""), ("12.0.0", ""), ("10.0.13", "bare")):
            self.assertExit(self.kvmpress(version, f"--arch=ppc64le {args}"), 4, "loses dirty bits")
        self.assertExit(self.kvmpress("7.2.0", POWER_THREADS, apt=True), 4, "lab.threads=1")
        self.assertIn("may lose dirty bits", self.plan("10.0.13", "--arch=ppc64le"))
        self.assertNotIn("dirty bits", self.plan("8.1.0", "--arch=ppc64le") + self.plan("10.0.13"))

    def test_what_is_no_qemu_is_refused(self):
        for name in ("apt:", "apt:7", "apt:7.2.1", "apt:7.2/..", "apt:1000.0", "./none", "/bin",
                     "/bin/true", ""):
            self.assertExit(self.kvmpress("7.2.0", f"--dry-run --set=lab.qemu={name}"), 2,
                            "lab.qemu", "is no QEMU")

    def test_a_mirror_that_fails_is_an_error_that_names_the_key(self):
        env = {**os.environ, "KVMPRESS_MIRROR": f"file:{self.tmp}", "XDG_CACHE_HOME": self.tmp}
        self.assertExit(run(SANITIZED / "kvmpress", "image", "--set=lab.qemu=apt:7.2", env=env), 5,
                        "lab.qemu: the lab needs apt:7.2", "KVMPRESS_MIRROR")
        self.assertEqual(os.listdir(self.tmp / "kvmpress/emulators"), ["lock"])


class Qemus(QemuCase):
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
