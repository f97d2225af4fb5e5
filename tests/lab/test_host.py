# SPDX-License-Identifier: MIT
"""--native on a host that somebody has tuned or used before. See host-cases."""
from lab.results import ScriptCase
from support import full_only

CASES = ("no_swapping:auto thp_sizes:never thp_sizes:always few_pages skipped damon_taken"
         " memory_max set set_refused taint_during:512 taint_before:512 taint_before:32").split()
SLOW_CASES = "no_swapping:keep vcpu_offline ballast:comes ballast:goes".split()
MIB = 1 << 20


class Host(ScriptCase):
    script = "host-cases"
    arguments = ["--set=lab.memory=1G"]

    def cases_beside(self, name):
        return CASES if name in CASES else SLOW_CASES

    def tuned(self, *expected):
        result = self.case(*expected)
        self.assertEqual(self.file["settings-after"], self.file["settings-before"])
        return result

    def test_settings_that_forbid_swapping_are_lifted_for_the_run(self):
        result = self.tuned("no_swapping:auto", 0, "pass")
        self.assertRegex("\n".join(result["warnings"]),
                         r"swappiness is 60 for this run.*\n.*min_ttl_ms is 0 for this run")

    @full_only
    def test_they_can_be_kept(self):
        self.tuned("no_swapping:keep", None)
        self.assertNotEqual(int(self.file["code"]), 0)
        self.assertIn("swappiness is 0, so", self.file["result.json"])

    def test_no_size_of_thp_overrides_never(self):
        self.tuned("thp_sizes:never", 143)
        self.assertEqual(self.file["thp"].split(), ["[never]", "[inherit]", "[never]", "[never]"])

    def test_always_gets_pmd_sized_thps_and_compaction(self):
        self.tuned("thp_sizes:always", 143)
        self.assertEqual(self.file["thp"].split(),
                         ["[always]", "[inherit]", "[madvise]", "[always]"])

    def test_host_set_wins_is_recorded_and_zswap_counts_as_pressure(self):
        result = self.tuned("set", 0, "pass")
        self.assertEqual(list(result["host"]["set"].values())[:3], ["Y", "always", "16777216"])
        self.assertIn("THP never\nmTHP: 64K always; zswap: on;", self.file["stdout"])
        self.assertRegex(self.file["stdout"], r"\n  zswpin +\d+ +[1-9]")
        self.assertPressed(result)
        warning, = (text for text in result["warnings"] if "host.set" in text)
        self.assertRegex(warning, r"ratio was set to 128 128 and reads back as 128\s128\s\d")

    def test_host_set_refuses_what_the_kernel_lacks_or_could_not_restore(self):
        self.case("set_refused", None)
        self.assertRegex(self.file["stdout"], "(?s)" + ".*".join((
            'cannot write "often"', "the file reads: .?always", "exit 4", "has no /sys/kernel/mm/",
            "exit 4", "is read-only", "cannot be read back", "another file system",
            "leads elsewhere by a link", "is a folder")))
        self.assertEqual(self.file["stdout"].count("exit 5"), 5)

    def test_memory_stat_shows_a_few_pages_at_once(self):
        result = self.case("few_pages", 0, "pass")
        before, after = (self.value(result, f"{phase}.cgroup.anon") for phase in ("read", "more"))
        self.assertAlmostEqual((after - before) / 4096, 55 - 20, delta=4)

    def test_a_skipped_check_can_be_refused(self):
        self.case("skipped", 3, "invalid", "--fail-if-skipped: this host cannot do huge-pages\n")
        self.assertIn("\nnot ok 1 huge-pages # ERROR invalid: ", self.file["stdout"])
        self.tuned("damon_taken", 3, "invalid", "something else has set up DAMON")

    def test_memory_max_is_reached_by_way_of_memory_high(self):
        result = self.case("memory_max", 0, "pass")
        self.assertGreater(self.value(result, "read.cgroup.events.max"), 0)
        self.assertEqual(self.value(result, "read.cgroup.events.high"), 0)

    def test_a_taint_without_a_splat_fails(self):
        self.case("taint_during:512", 1, "fail", r"had a WARN \(taint W\) during the run")

    def test_an_earlier_warning_is_rearmed(self):
        result = self.case("taint_before:512", 0, "pass")
        self.assertRegex("".join(result["warnings"]), "taint W.*re-armed")

    def test_after_a_report_that_comes_only_once_a_clean_log_proves_nothing(self):
        self.case("taint_before:32", 3, "invalid", "kernel-log-clean: .*taint B.*proves nothing")

    @full_only
    def test_a_guest_must_bring_all_its_vcpus_online(self):
        self.case("vcpu_offline", 5, "error", "guest 0 has only 1 of its 2 vCPUs online")

    @full_only
    def test_the_ballast_makes_up_for_memory_that_comes_and_goes(self):
        for name, change in (("ballast:comes", -32), ("ballast:goes", 32)):
            guest, = self.case(name, 0, "pass")["guests"]
            self.assertAlmostEqual(
                (guest["node_ballast_bytes_at_end"] - guest["node_ballast_bytes"]) / MIB, change,
                delta=8)
