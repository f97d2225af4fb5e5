# SPDX-License-Identifier: MIT
"""What a real CPU does to accessed bits is never the kernel's fault. See real-cpu-cases."""
from lab.results import ScriptCase, copy_in
from support import FULL, PLAIN, full_only

PROVED = "on this CPU, our TLB flush works, and idle pages stay idle"
NO_FLUSH = "our TLB flush does not work on this CPU"
NOT_IDLE = "idle pages do not stay idle on this CPU"
CASES = ("replay:tlb replay:stuck-tlb replay:prefetcher replay:guesses-1 replay:guesses-3"
         " clear_alone real_fault")
SLOW_CASES = "checks:tlb checks:stuck-tlb checks:prefetcher exact_tier"


class RealCpuCase(ScriptCase):
    script = "real-cpu-cases"
    arguments = [*copy_in(PLAIN / "tests/fake-cpu.so"),
                 "--set=lab.cpu=max,la57=off,erms=off,fsrm=off,tcg-cpuid=off"]


class RealCpu(RealCpuCase):
    def cases_beside(self, name):
        return CASES.split() + SLOW_CASES.split() * FULL

    def test_our_flush_is_proved_on_a_cpu_that_ignores_the_dirty_logs(self):
        self.assertIn(PROVED, self.case("replay:tlb", 0, "pass")["checks"][0]["notes"])

    def test_a_flush_that_does_not_work_is_invalid(self):
        self.case("replay:stuck-tlb", 3, "invalid", NO_FLUSH)
        self.case("clear_alone", 3, "invalid", NO_FLUSH)

    def test_a_prefetcher_is_invalid(self):
        self.case("replay:prefetcher", 3, "invalid", NOT_IDLE)

    def test_an_idle_page_that_is_young_counts_only_if_it_repeats(self):
        self.case("replay:guesses-1", 0, "pass")
        self.assertIn("an idle page was young in step 4, but not when", self.file["stdout"])
        self.case("replay:guesses-3", 3, "invalid", "other idle pages turn young each time")

    def test_a_fault_of_the_kernel_still_fails(self):
        self.case("real_fault", 1, "fail", "was read, but is old")
        self.assertIn(PROVED, self.file["stdout"])

    @full_only
    def test_every_method_flushes_before_the_guest_touches_its_pages(self):
        self.case("checks:tlb", 0, "pass")

    @full_only
    def test_a_check_that_needs_no_accessed_bit_is_still_done(self):
        for habit, cause in (("stuck-tlb", NO_FLUSH), ("prefetcher", NOT_IDLE)):
            result = self.case(f"checks:{habit}", 3, "invalid", cause)
            self.assertEqual([check["verdict"] for check in result["checks"]], ["invalid", "pass"])

    @full_only
    def test_the_exact_tier_passes_with_its_proofs(self):
        self.case("exact_tier", 0, "pass")
        self.assertIn(f"sequences: {PROVED}", self.file["stdout"])


@full_only
class OldWalk(RealCpuCase):
    arguments = [*RealCpuCase.arguments, "--kernel=apt:6.1"]

    def cases_beside(self, name):
        return [name]

    def test_an_idle_page_that_is_young_each_time_fails(self):
        self.case("replay:tlb", 1, "fail", "was idle, but is young")
