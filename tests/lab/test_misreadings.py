# SPDX-License-Identifier: MIT
"""What could not be read or set is never 0, and never the kernel's fault. See misreading-cases."""
from lab.results import ScriptCase, copy_in
from support import PLAIN, full_only

CASES = ("counter_in_stress counter_in_run file:memory.high file:memory.current guests_never_aged"
         " bystander_killed thp_after_data_survives")


class Misreadings(ScriptCase):
    script = "misreading-cases"
    arguments = copy_in(PLAIN / "tests/sabotage.so")

    def cases_beside(self, name):
        return CASES.split()

    @full_only
    def test_an_unreadable_counter_fails_no_check(self):
        result = self.case("counter_in_stress", 3, "invalid", "kvm_age_hva could not be measured")
        self.assertEqual(result["checks"][0]["figures"], [])

    @full_only
    def test_an_unreadable_counter_is_not_recorded_as_0(self):
        result = self.case("counter_in_run", 3, "invalid", "kvm_age_hva could not be measured",
                           "hits of kvm:kvm_exit are not known")
        self.assertNotIn("never", "".join(result["reasons"]))
        self.assertEqual(result["probes"], {})
        for name in ("probe.kvm:kvm_exit", "mmu_lock.contentions", "mmu_lock.wait_us"):
            self.assertIn(f"read.{name}", result["unmeasured"])

    @full_only
    def test_a_limit_that_cannot_be_set_or_read_is_an_error(self):
        self.case("file:memory.high", 5, "error", "cannot set memory.high")
        self.case("file:memory.current", 5, "error", "cannot read .*memory.current")

    @full_only
    def test_teardown_needs_the_aging_of_each_guest_and_not_the_hosts(self):
        self.case("guests_never_aged", 3, "invalid", "killed while KVM aged them: 0")

    @full_only
    def test_a_bystander_that_was_killed_has_not_survived(self):
        self.case("bystander_killed", 3, "invalid", "the bystander has ended")

    @full_only
    def test_huge_pages_are_seen_in_the_churn_and_turned_off_after_it(self):
        result = self.case("thp_after_data_survives", 0, "pass")
        self.assertIn("[never]", self.file["thp"])
        huge, = [item for item in result["checks"][0]["figures"] if "huge" in item["name"]]
        self.assertGreater(huge["value"], 0)
