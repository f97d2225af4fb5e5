# SPDX-License-Identifier: MIT
"""Bare guests with --native, as root inside the lab. All cases share one boot; see bare-cases."""
from lab.results import ScriptCase

CASES = ("two_guests pinned hugetlb misplaced interrupted check_gets:STOP check_gets:KILL exact"
         " steps steps_for_the_lab_only pedantic classic_only contention cost_folios cost")


class Bare(ScriptCase):
    needs_two_cpus = True
    script = "bare-cases"
    arguments = ["--set=lab.cpus=2"]

    def cases_beside(self, name):
        return CASES.split()

    def figures(self, result, check=0):
        return {figure["name"]: figure["value"] for figure in result["checks"][check]["figures"]}

    def test_two_guests_are_pressed_and_count_their_accesses(self):
        result = self.case("two_guests", 0, "pass")
        self.assertPressed(result, 0)
        self.assertPressed(result, 1)
        self.assertEqual([self.value(result, name) for name in
                          ("fill.ops", "fill.unwritten", "read.ops", "read.unwritten")],
                         [8192, 8192, 6000, 0])
        self.assertEqual([guest["kind"] for guest in result["guests"]], ["bare", "bare"])

    def test_a_pinned_guest_in_a_memfd_runs_for_a_time_beside_a_driver(self):
        result = self.case("pinned", 0, "pass")
        self.assertEqual(result["guests"][0]["placement_at_end"]["vcpu_cpus"], [1])
        self.assertGreaterEqual(self.value(result, "read.seconds"), 3)
        self.assertGreater(self.value(result, "read.aging.passes"), 0)
        self.assertLess(self.value(result, "read.cgroup.anon"), 2 << 20)

    def test_hugetlb_pages_are_reserved_mapped_huge_and_given_back(self):
        result = self.case("hugetlb", 0, "pass")
        self.assertEqual([self.value(result, name) for name in ("read.kvm.pages_2m", "read.ops")],
                         [16, 8000])

    def test_a_misplaced_page_is_named(self):
        self.case("misplaced", 1, "fail",
                  r"guest 0x100003000, host 0x\w+ \(page 3 of the 1536 in memslot 0\) holds"
                  r" version 1 of the page at guest 0x100005000, not version 1")

    def test_an_interrupted_phase_keeps_its_counts(self):
        self.assertKeptBothPhases(self.case("interrupted", 143, "interrupted"))

    def test_a_check_that_stands_still_fails(self):
        self.case("check_gets:STOP", 1, "fail", "races: the bare guest has got nowhere for 3s")

    def test_a_check_that_is_killed_is_not_the_kernels_fault(self):
        self.case("check_gets:KILL", 5, "error", "the process of the bare guest died")

    def test_exact_checks_flush_and_put_the_hosts_settings_back(self):
        result = self.case("exact", 0, "pass")
        self.assertEqual(self.figures(result)["right answers from the classic LRU"], 6 * 592)
        self.assertEqual(self.figures(result, 1)["guests that were killed for memory"], 1)
        # KVM flushes whenever it has called this, which must be before each round of each method.
        self.assertGreaterEqual(result["probes"]["kvm_arch_mmu_enable_log_dirty_pt_masked"], 5 * 6)

    def test_a_replay_does_its_steps_and_leaves_the_host_as_found(self):
        result = self.case("steps", 0, "pass")
        self.assertEqual(self.figures(result)["steps that were done"], 12)
        self.assertIn("step 11 did nothing", self.file["stdout"])

    def test_a_replay_that_would_harm_a_real_host_is_invalid(self):
        self.case("steps_for_the_lab_only", 3, "invalid", "step 1, .* done only in the lab")

    def test_a_failing_replay_names_its_step_and_its_pages(self):
        self.case("pedantic", 1, "fail", r"(?s)step 5, .*page 1 of the 2 .* was read, but is old")
        self.assertIn("# sequences: | clear damon a:0 ", self.file["stdout"])

    def test_with_mglru_off_its_methods_are_left_out(self):
        result = self.case("classic_only", 0, "pass")
        self.assertEqual(list(self.figures(result)),
                         [f"right answers from {name}" for name in
                          ("DAMON", "DAMON on physical addresses", "the classic LRU",
                           "DAMON on hugetlb")])
        self.assertIn("left out, rmap: MGLRU is off", self.file["stdout"])

    def test_faults_and_aging_meet_at_the_lock(self):
        result = self.case("contention", 0, "pass")
        fault = {name.removeprefix("fault."): metric["value"]
                 for name, metric in result["metrics"].items()}
        self.assertEqual((result["plan"]["aging"], fault["unwritten"]), ("lru_gen", fault["ops"]))
        # Each access faults. Linux 6.12 takes the lock to read for that, and to write for aging.
        self.assertGreaterEqual(fault["mmu_lock.fault.read.acquisitions"], fault["ops"])
        self.assertEqual([fault[f"mmu_lock.{name}.acquisitions"]
                          for name in ("fault.write", "aging.read")], [0, 0])
        for name in ("aging.write.acquisitions", "aging.write.held_us", "contentions",
                     "eviction.write.acquisitions", "fault.read.waited_us", "probe_cost_us"):
            self.assertGreater(fault[f"mmu_lock.{name}"], 0, name)
        self.assertLess(0, fault["latency_p50_us"])
        self.assertLessEqual(fault["latency_p50_us"], fault["latency_max_us"])
        profile = result["phases"][0]["profile"]
        self.assertEqual(profile["functions"]["lru_gen_seq_write"]["children"], profile["samples"])

    def test_cost_leaves_out_folios_of_another_size_and_restores_the_sizes(self):
        result = self.case("cost_folios", 0, "pass")
        self.assertGreater(self.value(result, "shmem-mthp.damon_young"), 0)
        self.assertNotIn("mthp.damon_young", result["metrics"])
        self.assertIn("no anonymous folios of 64K", result["unmeasured"]["mthp.damon_young"])
        self.assertEqual(self.file["sizes-after"], self.file["sizes-before"])

    def test_cost_is_a_time_without_a_counted_clock_and_leaves_no_kdamond(self):
        result = self.case("cost", 143, "interrupted")
        self.assertEqual([phase["complete"] for phase in result["phases"]], [True, False])
        evict = result["metrics"]["whole.evict"]
        self.assertEqual((evict["unit"], evict["emulated"]), ("ns/page", True))
