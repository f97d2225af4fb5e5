"""kvmpress run --native, as root inside the lab. All cases share one boot; see native-cases."""
import json

from lab.results import ScriptCase, copy_in
from support import FULL, PLAIN, full_only

CASES = ("lru_gen_off no_walk no_such_function unpressed matrix no_swap"
         " swap_in_ram rebooted sigkill never_boots bad_qemu_args"
         " hostile:garbage hostile:endless hostile:flood never_boots_in_stress")
RARER_CASES = (" doctor host_oom guest_oom bad_memcached_args evictions ballast_killed"
               " one_of_two_killed variants thp_always stale splat")


class Native(ScriptCase):
    script = "native-cases"
    arguments = copy_in(PLAIN / "tests/hog")

    def cases_beside(self, name):
        # No case depends on another, so --full takes them in the opposite order.
        return sorted((CASES + RARER_CASES * FULL).split(), reverse=FULL)

    @full_only
    def test_doctor_boots_a_guest(self):
        self.case("doctor", 0)
        self.assertIn("ok       KVM boots a guest", self.file["stdout"])
        self.assertNotIn("MISSING", self.file["stdout"])
        report = json.loads(self.file["kvmpress-report.json"])
        self.assertEqual(set(report["findings"].values()), {"ok"})
        self.assertRegex(report["programs"]["qemu-system-x86_64"], r"version \d")
        self.assertRegex(report["files"]["/sys/kernel/mm/lru_gen/enabled"], "^0x000")

    def test_passes_with_mglru_off_on_the_swap_that_there_is(self):
        result = self.case("lru_gen_off", 0, "pass")
        self.assertSmokePassed(result)
        self.assertEqual(result["host"]["lru_gen"], "0x0000")
        self.assertEqual([swap["path"] for swap in result["host"]["swaps"]], ["/dev/vda"])
        self.assertRegex(self.file["plan.txt"], r"swap +/dev/vda")

    @full_only
    def test_a_variant_that_needs_a_reboot_is_skipped_with_the_reason(self):
        self.case("variants", 0)
        self.assertIn("limited: pass\nunlimited: pass\ndisabled: skip: it needs a reboot, with"
                      " cgroup_disable=memory", self.file["stdout"])

    def test_a_cell_that_fails_does_not_stop_the_rest(self):
        self.case("matrix", 1)
        self.assertRegex(self.file["summary.txt"], r"=false +fail.*\n.*4. +skip.*\n.*=true +pass")

    @full_only
    def test_passes_with_thp_on_a_swap_file_of_its_own(self):
        result = self.case("thp_always", 0, "pass")
        self.assertSmokePassed(result)
        self.assertIn("enabled:0x0000", self.file["before"])
        self.assertEqual((result["host"]["lru_gen"], result["host"]["thp"]), ("0x0007", "always"))
        self.assertEqual([swap["type"] for swap in result["host"]["swaps"]], ["file"])
        self.assertGreater(self.value(result, "read.kvm.exits"), 0)

    def test_no_pressure_is_invalid_while_something_else_swaps(self):
        result = self.case("unpressed", 3, "invalid", "not less than", "swapped in 0 pages")
        self.assertGreater(self.value(result, "read.host.pswpin"), 0)
        self.assertEqual(self.value(result, "read.guest.kvm_age_hva"), 0)
        self.assertEqual(self.value(result, "read.hits"), 600)

    def test_bits_of_lru_gen_that_the_kernel_drops_are_reported(self):
        result = self.case("unpressed", 3, "invalid")
        self.assertIn("set to 0x0009 and reads back as 0x0001", "".join(result["warnings"]))

    def test_a_host_that_cannot_swap_is_a_skip(self):
        self.case("no_swap", 4, "skip", "has no swap", "--set host.swap=auto")
        self.case("swap_in_ram", 4, "skip", "/tmp cannot hold swap")

    def test_the_aging_drivers_work_or_say_why_not(self):
        result = self.case("lru_gen_off", 0, "pass")
        self.assertGreater(self.value(result, "read.aging.passes"), 0)
        self.assertEqual(result["unmeasured"]["read.lru_gen.gen0_pages"], "MGLRU is off")
        self.case("no_walk", 4, "skip", "aging.driver = lru_gen: it does not apply: MGLRU walks no")

    @full_only
    def test_damon_as_the_driver_has_a_cost_and_no_passes(self):
        result = self.case("thp_always", 0, "pass")
        self.assertGreater(self.value(result, "read.aging.cpu_us"), 0)
        self.assertIn("read.aging.passes", result["unmeasured"])

    def test_code_that_is_missing_or_never_reached_makes_the_run_invalid(self):
        self.case("no_such_function", 3, "invalid", "no function kvm_age_gfm")
        self.assertIn("theirs", self.file["after"])
        result = self.case("unpressed", 3, "invalid", "never reached kvm_test_age_gfn")
        self.assertGreater(result["probes"]["kvm:kvm_exit"], 0)
        self.assertNotIn("kvm:kvm_exit", "".join(result["reasons"]))
        self.assertIn("probe.command exited with code 7", "".join(result["warnings"]))

    @full_only
    def test_a_failure(self):
        result = self.case("stale", 1, "fail", r"key memtier-\d+: offset 0 .*a stale copy")
        self.assertEqual(self.value(result, "read.corrupt"), 50)

    def test_sigkill_and_restore(self):
        result = self.case("sigkill", 137, "interrupted", "had not ended")
        self.assertEqual((result["finished"], self.value(result, "fill.ops")), (False, 100))
        for left in ("enabled:0x0007", "transparent_hugepage/enabled:always madvise [never]",
                     ".swap", "cgroup/kvmpress-", "journal.json", "p:kvmpress/", "\n1\n"):
            self.assertIn(left, self.file["killed"])
            self.assertNotIn(left, self.file["after"])
        self.assertIn("exit 0", self.file["restore"])

    def test_nothing_is_open_to_other_users(self):
        self.case("sigkill", 137)
        self.assertRegex(self.file["modes"], r"^711 \S+\n600 \S+journal.json\n600 \S+swap\n$")
        self.assertEqual(self.file["sockets"], "")

    def test_a_journal_from_before_a_reboot_only_has_its_file_removed(self):
        self.case("rebooted", 4)
        self.assertIn("removed the swap file", self.file["stderr"])

    def test_a_guest_that_never_boots(self):
        self.case("never_boots", 1, "fail", "guest 0 did not boot within 3s", "guest.timeout")

    def test_a_guest_that_never_boots_fails_no_check(self):
        self.case("never_boots_in_stress", 3, "invalid", "before any pressure: guest 0 did not")
        self.assertIn("not ok 1 aging-reaches-kvm # ERROR invalid", self.file["stdout"])

    def test_a_qemu_that_does_not_start_is_no_fault_of_the_kernel(self):
        self.case("bad_qemu_args", 5, "error", "-bogus: invalid option")

    @full_only
    def test_nor_is_a_memcached_that_does_not_start(self):
        self.case("bad_memcached_args", 5, "error", "check memcached.args")

    def test_a_guest_that_abuses_its_channel(self):
        self.case("hostile:garbage", 1, "fail", "guest 0 talks nonsense: .* not a JSON object")
        self.case("hostile:endless", 1, "fail", "a message is longer than 256K")
        self.case("hostile:flood", 1, "fail", "guest 0 floods its channel")

    @full_only
    def test_one_of_two_guests_is_killed(self):
        result = self.case("one_of_two_killed", 1, "fail", "QEMU of guest 1 was killed by SIGKILL")
        self.assertNotIn("guest 0", "".join(result["reasons"]))
        self.assertEqual(self.value(result, "fill.ops"), 200)
        self.assertIn("fill.latency_p99_ms", result["metrics"])
        self.assertIn("read.latency_p99_ms", result["unmeasured"])

    @full_only
    def test_the_ballast_is_killed(self):
        self.case("ballast_killed", 1, "fail", "the ballast on node 0 was killed")

    @full_only
    def test_a_guest_that_the_host_kills_for_memory(self):
        self.case("host_oom", 1, "fail", "guest 0 was killed for memory by the host")
        self.assertIn("out of memory: Killed process", self.file["kernel.log"])

    @full_only
    def test_memcached_killed_inside_the_guest(self):
        self.case("guest_oom", 1, "fail", "phase fill: memcached in guest 0 was killed by SIGKILL:"
                  " the guest ran out of memory")

    @full_only
    def test_misses_that_evictions_explain_pass(self):
        result = self.case("evictions", 0, "pass")
        self.assertGreater(self.value(result, "read.misses"), 50)

    @full_only
    def test_a_splat_in_the_hosts_log(self):
        self.case("splat", 1, "fail", "splat.*blocked for more than")
        self.assertIn("Call Trace", self.file["kernel.log"])
