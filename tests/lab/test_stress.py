# SPDX-License-Identifier: MIT
import os
import re

from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run

EXACT = ("young-and-old huge-pages large-folios aging-users eviction migration dirty-log discard"
         " protection remapping sharing memslots access-paths stale-tlb nested sequences death"
         " races").split()
CHECKS = ("aging-reaches-kvm hot-pages-stay-young idle-pages-grow-old hot-set-survives-reclaim"
          " bystander-survives-reclaim data-survives teardown-under-aging kernel-log-clean").split()
METHODS = ["MGLRU's walk", "a walk that is not forced", "DAMON", "DAMON on physical addresses",
           "rmap", "look-around", "the classic LRU"]
ALL = EXACT + CHECKS
EXACT_TIER = EXACT + CHECKS[-1:]
WITH_ONE_BOOT = EXACT + [CHECKS[0], CHECKS[-1]]
NEED_A_WALK = [CHECKS[1], CHECKS[2], CHECKS[4]]
ASK_THE_WALK = ["young-and-old", "huge-pages", "nested"]
ALSO_ASK_IT = ["large-folios", "aging-users", "memslots", "access-paths", "sequences"]
BUG_OF_6_1 = [CHECKS[0], CHECKS[1], CHECKS[4]]
PROBES = ["--set=probe.mmu_lock=y", "--set=probe.require=kvm_age_gfn,kvm:kvm_age_hva"]
UNTIL_STOPPED = "stop() { echo bye; exit; }; trap stop INT; while :; do busybox sleep 1; done"


def shell(script):
    return f"--set=probe.command=busybox sh -c '{script}'"


class Stress(ResultCase):
    needs_two_cpus = True

    def stress(self, code, *args, only=ALL, out="out", env=None):
        """Returns the names in the KTAP by outcome."""
        self.done = run(PLAIN / "kvmpress", "stress", "-o", self.tmp / out, *args,
                        *(["--tier=exact"] if only == EXACT_TIER else
                          [f"--only={name}" for name in only if only != ALL]),
                        timeout=RUN_SECONDS, env=env)
        self.assertExit(self.done, code)
        only = only + ["probe.require"] * any("probe.require=" in str(arg) for arg in args)
        lines = [line for line in self.done.stdout.splitlines() if not line.startswith("#")]
        self.assertEqual(lines[:2], ["KTAP version 1", f"1..{len(only)}"])
        outcomes = {}
        for number, (line, name) in enumerate(zip(lines[2:], only, strict=True), 1):
            self.assertRegex(line, pattern := rf"^(ok|not ok) {number} {name}(?: # (\w+) .+)?$")
            word, directive = re.match(pattern, line).groups()
            outcomes.setdefault(directive.lower() if directive else word, []).append(name)
        return outcomes

    def test_linux_6_12_passes_with_a_command_beside_each_check(self):
        """The other exact checks run on 7.3 and POWER9. data-survives is left to --full."""
        only = ["young-and-old", "eviction", "dirty-log", "races", *CHECKS[:5], *CHECKS[6:]]
        script = "[ ${PWD##*-} != aging ] || busybox cp /bin/kvmpress copy; " + UNTIL_STOPPED
        self.assertEqual(self.stress(0, *PROBES, shell(script), only=only),
                         {"ok": only + ["probe.require"]})
        self.assertTrue((self.tmp / "out/probe-teardown-under-aging/copy").read_bytes()
                        == (PLAIN / "kvmpress").read_bytes())
        for name in ("eviction", "dirty-log-check", CHECKS[1]):
            self.assertEqual((self.tmp / f"out/probe-{name}/output.log").read_text(), "bye\n")
        self.assertGreater(self.result()["probes"]["kvm_age_gfn"], 0)
        self.assertNotIn("barely tested", self.done.stdout)
        self.assertEqual(self.methods(), METHODS)
        self.assertIn("left out, page_idle: this kernel lacks CONFIG_IDLE_PAGE_TRACKING",
                      self.done.stdout)
        self.assertEqual(len(re.findall(r"(?m)^# races: .* overlapped", self.done.stdout)), 5 + 11)
        self.assertIn("# races: discards that preempted a vCPU amid its faults", self.done.stdout)

    @full_only
    def test_data_survives_and_the_probes_see_what_it_cost(self):
        only = ["dirty-log", "data-survives"]
        self.assertEqual(self.stress(0, *PROBES, shell(UNTIL_STOPPED), only=only),
                         {"ok": only + ["probe.require"]})
        result = self.result()
        for phase in ("thp-off", "dirty-log", "thp-on"):
            self.assertEqual([self.value(result, f"{phase}.{name}")
                              for name in ("hits", "corrupt")], [1024, 0])
            for name in ("aging.passes", "aging.pass_p50_ms", "aging.cpu_us", "guest.swap_ins",
                         "mmu_lock.contentions", "mmu_lock.wait_us", "probe.kvm_age_gfn",
                         "probe.kvm:kvm_age_hva", "lru_gen.gen3_pages", "cgroup.system_usec"):
                self.assertGreater(self.value(result, f"{phase}.{name}"), 0, name)
        for name in ("dirty-log-check", "dirty-log", "thp-on"):
            self.assertEqual((self.tmp / f"out/probe-{name}/output.log").read_text(), "bye\n")

    def test_what_proves_nothing_is_not_ok_and_a_notice_at_boot_is_no_splat(self):
        """Debian's kernels have no CONFIG_BOOT_CONFIG."""
        only = ["huge-pages", "discard", CHECKS[-1]]
        outcomes = self.stress(3, "--set=lab.append=bootconfig", "--set=guest.backing=memfd",
                               "--set=probe.require=kvm:kvm_hv_hypercall", "--fail-if-skipped",
                               only=only)
        self.assertEqual(outcomes, {"ok": only[1:], "error": ["huge-pages", "probe.require"]})
        self.assertIn("] WARNING: 'bootconfig' found", (self.tmp / "out/kernel.log").read_text())
        count = self.done.stdout.count("# discard: left out, ")
        self.assertIn(f"# verdict: invalid, with {count} parts of checks left out\n",
                      self.done.stdout)

    @full_only
    def test_a_warning_after_the_last_check_fails_it(self):
        """The command is stopped once its check has ended, and then taints the kernel."""
        late = "[ ${PWD##*-} != clean ] || echo 512 >/proc/sys/kernel/tainted; exit"
        self.assertEqual(self.stress(1, shell(UNTIL_STOPPED.replace("echo bye; exit", late)),
                                     only=["discard", CHECKS[-1]]),
                         {"ok": ["discard"], "not ok": CHECKS[-1:]})

    def methods(self):
        return re.findall(r"# young-and-old: (.*): all \d+ answers were right", self.done.stdout)

    def test_the_walk_of_linux_6_1_is_wrong_for_named_pages(self):
        outcomes = self.stress(1, "--kernel", "apt:6.1", "--seed", "7",
                               only=ASK_THE_WALK + CHECKS[-1:])
        self.assertEqual(outcomes, {"not ok": ASK_THE_WALK, "ok": CHECKS[-1:]}, self.done.stdout)
        self.assertRegex(self.done.stdout,
                         r"MGLRU's walk: step \d+, in which MGLRU's walk is asked which pages are"
                         r" young: not exactly the touched pages are young: \d+ pages are"
                         r" wrong\n# young-and-old: +guest 0x\w+, host 0x\w+ \(page \d+ of the"
                         r" \d+ in memslot 0\) [a-z ,]+, was idle, but is young\n")
        self.assertEqual((self.methods(), self.result()["seed"]), (["rmap"], 7))
        self.assertIn("--seed 7 repeats its choices", self.done.stdout)
        self.assertRegex((self.tmp / "out/young-and-old.steps").read_text(), r"\nask walk .*\n\Z")

    def test_power9_answers_through_the_methods_that_it_has_and_ages_a_linux_guest(self):
        """The machine's QEMU claims to be Debian 13's, so kvmpress fetches another."""
        (self.tmp / "qemu-system-ppc64").write_text("#!/bin/sh\necho QEMU emulator version 10.0.0")
        (self.tmp / "qemu-system-ppc64").chmod(0o755)
        env = {**os.environ, "PATH": f"{self.tmp}:{os.environ['PATH']}"}
        self.assertEqual(self.stress(0, "--arch", "ppc64le", only=WITH_ONE_BOOT, env=env)["skip"],
                         ["nested"])
        qemu = self.result()["lab"]["qemu"]
        self.assertEqual((qemu["name"], qemu["version"][:26]),
                         ("apt:7.2", "QEMU emulator version 7.2."))
        self.assertEqual(self.methods(), METHODS[2:])

    def test_arm64_answers_through_every_method_and_ages_a_linux_guest(self):
        only = [EXACT[0], CHECKS[0], CHECKS[-1]]
        self.assertEqual(self.stress(0, "--arch", "aarch64", only=only), {"ok": only})
        self.assertEqual((self.result()["host"]["arch"], self.methods()), ("aarch64", METHODS))

    @full_only
    def test_the_exact_tier_passes_every_time_on_other_hosts(self):
        for where in ("--kernel=apt:7.3", "--arch=aarch64", "--arch=ppc64le"):
            for n in range(5):
                with self.subTest(where, run=n):
                    self.stress(0, where, only=EXACT_TIER, out=f"{where}-{n}")

    @full_only
    def test_the_exact_tier_passes_in_every_mmu_mode_and_on_every_backing(self):
        for n, matrix in enumerate(("mmu", "guest.backing=memfd,file")):
            done = run(PLAIN / "kvmpress", "stress", "--tier=exact", "--matrix", matrix,
                       "-o", self.tmp / str(n), timeout=RUN_SECONDS)
            self.assertExit(done, 0)
            self.assertEqual(done.stdout.count("\n  ok 5 eviction\n"), 3 - n)

    @full_only
    def test_linux_6_1_has_the_bug(self):
        self.assertEqual(self.stress(1, "--kernel", "apt:6.1", only=CHECKS[:5]),
                         {"not ok": BUG_OF_6_1, "ok": CHECKS[2:4]})
        self.assertRegex(self.done.stdout, r"read every value: \d+, which should be >= 6000\n")

    @full_only
    def test_a_host_that_panics_fails_with_its_trace_and_keeps_the_checks_before(self):
        only = [CHECKS[0], *CHECKS[5:]]
        outcomes = self.stress(1, "--set=lab.cpus=1", "--set=lab.append=kvm.tdp_mmu=0 kvm.nope=1",
                               shell("[ ${PWD##*-} != off ] || echo c >/proc/sysrq-trigger"),
                               only=only)
        self.assertEqual(outcomes, {"ok": only[:1], "not ok": only[1::2], "skip": only[2:3]})
        self.assertRegex(self.done.stdout, r"(?s)the lab crashed: Kernel panic.*sysrq_handle_crash")
        result = self.result()
        self.assertEqual([check["verdict"] for check in result["checks"]],
                         ["pass", "fail", "skip", "fail"])
        self.assertEqual(result["host"]["kvm_parameters"]["kvm/parameters/tdp_mmu"], "N")
        self.assertIn("no /sys/module/kvm/parameters/nope", self.done.stdout)

    @full_only
    def test_linux_6_12_passes_five_times_in_five(self):
        for n in range(5):
            self.assertEqual(self.stress(0, out=str(n)), {"ok": ALL})

    @full_only
    def test_linux_6_1_fails_nothing_else(self):
        failed = {*self.stress(1, "--kernel", "apt:6.1")["not ok"]}
        self.assertEqual(failed - {*ALSO_ASK_IT}, {*ASK_THE_WALK, *BUG_OF_6_1})

    @full_only
    def test_a_matrix_with_and_without_the_walk(self):
        done = run(PLAIN / "kvmpress", "stress", "--only", CHECKS[0], "-o", self.tmp / "out",
                   "--matrix", "host.lru_gen=0x0001,0x0007", timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertRegex(done.stdout,
                         r"(?s)the pass is memory.reclaim's.*\nok 1 host.lru_gen=0x0001\n"
                         r".*\n  ok 1 aging-reaches-kvm\n.*\nok 2 host.lru_gen=0x0007")

    def test_linux_7_3_is_exact_and_ages_the_guest_only_when_we_ask(self):
        self.assertEqual(self.stress(0, "--kernel", "apt:7.3", only=WITH_ONE_BOOT),
                         {"ok": WITH_ONE_BOOT})
        self.assertIn("in the second before the pass: 0,", self.done.stdout)

    def replay(self, steps, *args):
        """Every step but the first line must be done, and pass."""
        (self.tmp / "a.steps").write_text("\n".join(steps))
        done = run(PLAIN / "kvmpress", "stress", *args, "--replay", self.tmp / "a.steps",
                   "-o", self.tmp / "out", timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertIn(f"steps that were done: {len(steps) - 1},", done.stdout)

    @full_only
    def test_an_empty_page_of_a_folio_that_reclaim_splits_is_not_young(self):
        """POWER splits every large folio before it swaps."""
        self.replay(["memslot a anon 4", "allocate 256K a", "clear rmap a", "ask rmap a"],
                    "--arch=ppc64le")

    @full_only
    def test_the_detour_around_a_warning_on_power_costs_no_neighbour_its_answer(self):
        self.replay(["memslot a memfd 33", "read a:8", "write a:8", "clear damon a:8",
                     "write a:8-9", "ask damon a:8"], "--arch=ppc64le")

    @full_only
    def test_a_page_that_damon_moves_costs_no_other_its_answer(self):
        """After mremap(), the rmap of the idle page has the address of the other too."""
        self.replay(["memslot a anon 32", "write a:0", "move +7 a:14", "write a:14,21",
                     "clear rmap a:0,14,21", "clear damon-filter a:0,14,21", "read a:0,21",
                     "ask damon-filter a:0,14,21"], "--kernel=apt:7.3")

    @full_only
    def test_a_thp_that_was_collapsed_onto_another_node_is_not_asked_about(self):
        self.replay(["memslot a anon 1024", "read a:29", "write a:512", "collapse a:29",
                     "write a:29,512", "clear classic-lru a:29,512"], "--kernel=apt:7.3")

    @full_only
    def test_a_vcpu_with_nothing_to_do_does_not_meet_that_warning(self):
        self.replay(["memslot a anon 1", "record vpa a", "soft-dirty", "record vpa a"],
                    "--arch=ppc64le")

    @full_only
    def test_pages_that_were_read_ahead_from_zswap_are_not_taken_for_leaked(self):
        self.replay(["memslot a anon 16", "write a", "swap zswap", "age reclaim",
                     "write a:0,3-6,8-10,15", "drop a", "read a"], "--kernel=apt:7.3")

    @full_only
    def test_refaults_of_the_working_set_do_not_make_idle_pages_young(self):
        """After them, MGLRU protects that tier without a look at its pages."""
        steps = ["memslot a anon 2048", "write a", "clear rmap a", "ask rmap a"]
        for method in ("rmap", "walk", "unforced-walk", "look-around"):
            steps += ["drop a", "read a", f"clear {method} a", "read a:0", f"ask {method} a"]
        self.replay(steps, "--kernel=apt:7.3")

    @full_only
    def test_linux_7_3_passes(self):
        """There, an aging pass that loses a race with another returns EEXIST."""
        self.assertEqual(self.stress(0, "--kernel", "apt:7.3"), {"ok": ALL})

    @full_only
    def test_arm64(self):
        self.assertEqual(self.stress(0, "--arch", "aarch64")["skip"], ["nested"])

    @full_only
    def test_power9_skips_what_needs_a_walk(self):
        self.assertEqual(self.stress(0, "--arch", "ppc64le")["skip"],
                         ["nested"] + NEED_A_WALK)
        self.assertIn("SKIP it does not apply: MGLRU walks no page tables here", self.done.stdout)

    @full_only
    def test_shadow_paging_on_one_cpu_for_longer(self):
        only = CHECKS[6:]
        self.assertEqual(self.stress(0, "--set=lab.cpus=1", "--set=lab.append=kvm_amd.npt=0",
                                     "--duration", "90", only=only), {"ok": only})
        self.assertIn("races were barely tested", self.done.stdout)
        result = self.result()
        self.assertEqual(result["host"]["kvm_parameters"]["kvm_amd/parameters/npt"], "N")
        self.assertGreaterEqual(result["checks"][0]["seconds"], 90)
