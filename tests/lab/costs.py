# SPDX-License-Identifier: MIT
"""What the tests assert of a result of aging-cost."""
from lab.results import ResultCase


def judged(result):
    return {name: metric["value"] for name, metric in result["metrics"].items()
            if metric["unit"] == "instructions/page" and metric["better"] == "lower"}


class CostCase(ResultCase):
    def assertCounted(self, result):
        self.assertEqual((result["host"]["runs_on"], result["host"]["clock"]),
                         ("emulator", "counted"))
        self.assertEqual([name for name, metric in result["metrics"].items() if
                          metric.get("emulated") or metric["unit"] in ("s", "ms", "us")], [])
        figures = judged(result)
        for name in ("evict", "refault", "reclaim_unmapped", "damon_young", "damon_old"):
            self.assertAlmostEqual(figures[f"small-2048.{name}"] / figures[f"small-512.{name}"], 1,
                                   delta=0.15, msg=name)
        self.assertGreater(figures["small-512.reclaim_young"], figures["small-512.reclaim_old"])
        self.assertIn("huge-64.damon_young", figures)
        self.assertIn("shrink_folio_list", result["phases"][-1]["profile"]["functions"])

    def locked(self, result, user):
        return self.value(result, f"locks.mmu_lock.{user}.acquisitions")

    def assertAgesUnderTheLock(self, result):
        """As Linux 6.12 does on x86-64."""
        self.assertCounted(result)
        figures = judged(result)
        self.assertEqual(len(figures), 2 * (6 + 5) + 5 * 6)
        self.assertIn("IDLE_PAGE_TRACKING", result["unmeasured"]["small-512.page_idle_old"])
        self.assertLess(figures["small-2048.lru_gen_unmapped"], figures["small-2048.lru_gen_young"])
        # The probe slows its own phase, which is not judged, and no other.
        self.assertNotIn("locks.evict", figures)
        self.assertGreater(self.value(result, "locks.evict"), 1.5 * figures["small-512.evict"])
        self.assertNotIn("small-512.mmu_lock.contentions", result["metrics"])
        # It makes 15 passes of lru_gen, and the guest faults each page in four times.
        self.assertGreaterEqual(self.locked(result, "aging.write"), 15 * 512)
        # Each of a dozen flushes unmaps a page of the guest's own, which costs three more faults.
        self.assertAlmostEqual(self.locked(result, "fault.read"), 4 * 512 + 12 * 3, delta=50)
        self.assertEqual(self.value(result, "locks.mmu_lock.contentions"), 0)
        held = self.value(result, "locks.mmu_lock.aging.write.held_instructions")
        self.assertTrue(50 < held / self.locked(result, "aging.write")
                        < figures["small-512.lru_gen_young"], held)
