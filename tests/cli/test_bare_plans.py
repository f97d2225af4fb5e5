# SPDX-License-Identifier: MIT
"""Tiers, bare guests and backings, as far as they go without a VM."""
import re
import shlex

from support import PLAIN, SANITIZED, Case, run


class Plans(Case):
    def kvmpress(self, line):
        return run(SANITIZED / "kvmpress", *shlex.split(line), cwd=self.tmp)

    def plan(self, line):
        done = self.kvmpress(line + " --dry-run")
        self.assertExit(done, 0)
        return done.stdout

    def checks(self, line):
        return re.findall(r"(?m)^check +(\S+)$", self.plan("stress " + line))

    def test_the_list_has_every_check_with_its_tier(self):
        rows = re.findall(r"(?m)^([a-z-]+) +(exact|full) +\w.{20}",
                          self.kvmpress("stress --list").stdout)
        self.assertEqual([name for name, _ in rows], self.checks(""))
        self.assertEqual([name for name, tier in rows if tier == "exact"],
                         self.checks("--tier Exact"))
        self.assertEqual((len(rows), self.checks("--tier soak")), (26, self.checks("")))

    def test_only_checks_that_need_one_get_a_linux_guest(self):
        for line, linux in (("--tier exact", False), ("--only races,kernel-log-clean", False),
                            ("--tier exact --only kernel-log-clean", False), ("", True),
                            ("--only kernel-log-clean", True),
                            ("--only races,data-survives", True)):
            with self.subTest(line):
                self.assertEqual("GUEST_KERNEL" in self.plan("stress " + line), linux)

    def test_the_matrix_mmu_keeps_the_command_line(self):
        plan = self.plan("stress --tier exact --matrix mmu --set lab.append=nosmp")
        self.assertEqual(re.findall(r" nosmp (\S+)' ", plan),
                         ["kvm.tdp_mmu=1", "kvm.tdp_mmu=0", "kvm_amd.npt=0"])
        done = self.kvmpress("stress --tier exact --matrix mmu --arch aarch64 --dry-run")
        self.assertExit(done, 0, "one MMU mode")

    def test_qemu_gets_the_backing(self):
        for settings, backend in (("memfd", "memory-backend-memfd,id=ram,size=256M"),
                                  ("file", "memory-backend-file,share=on,mem-path=/var/lib/"),
                                  ("hugetlb --set pressure.by=none", "memfd,hugetlb=on,")):
            self.assertIn(backend, self.plan("run --set guest.backing=" + settings))
        self.assertNotIn("memory-backend", self.plan("run"))

    def test_a_bare_scenario_is_fitted_and_timed(self):
        plan = self.plan("run bare --fit --set guest.memory=4G --set pressure.limit=1G"
                         " --set 'phase.read.touch=READ --count=999999 --random'")
        for part in ("memory.high = 12M, an overcommit of 4", "48M, no operating system",
                     "$ touch READ --random --count 20000\n"):
            self.assertIn(part, plan)
        plan = self.plan("run bare --duration 1m")
        self.assertEqual(re.findall(r"\$ touch (.*)", plan),
                         ["write", "read --random --runtime 60"])
        self.assertIn("guest.kernel does nothing", self.plan("run bare --set guest.kernel=apt:6.1"))

    def test_mistakes_are_named(self):
        cases = {
            "stress --tier quick": "try exact, full or soak",
            "stress --tier exact --only data-survives": "needs a Linux guest",
            "stress --seed -1": "--seed",
            "stress --tier exact --set guest.kind=bare": "the checks set this",
            "stress --set guest.backing=memfd": "add --tier exact",
            "stress --tier exact --set guest.backing=hugetlb": "neither ages nor evicts",
            "stress --native --matrix mmu": "excludes --native",
            "stress --matrix mmu --matrix lab.append=a,b": "keep one",
            "run --set guest.kind=bare": "guest.kind: a bare guest runs no program",
            "run --set guest.backing=tmpfs": "try anon, memfd, file or hugetlb",
            "run --set guest.backing=file --set 'guest.qemu_args=-mem-path /x'": "keep one",
            "run bare --set guest.kind=linux": "set guest.kind = bare",
            "run bare --set guest.memory=1T": "at most 500G",
            "run bare --set phase.read.where=host": "only a bare guest",
            "run bare --set phase.read.touch=poke": "give read or write",
            "run bare --set 'phase.read.touch=read -n 5'": "try --random, --discard, --count",
            "run bare --set 'phase.read.touch=read --count 5 --runtime 5'": "keep one",
        }
        for line, complaint in cases.items():
            with self.subTest(line):
                self.assertExit(self.kvmpress(line + " --dry-run"), 2, complaint)
        self.assertExit(self.kvmpress("bare-guest"), 2, "only for the launcher's own use")

    def test_the_bare_guests_program_refers_to_nothing_outside_itself(self):
        """Not even in a build with sanitizers."""
        for build in (PLAIN, SANITIZED):
            library = build / "guest-image/libbare-program.a"
            sections = run("readelf", "--section-headers", "--wide", library).stdout
            self.assertIn(" bare_program ", sections)
            self.assertNotIn(".relabare_program", sections)
