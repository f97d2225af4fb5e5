# SPDX-License-Identifier: MIT
"""What the tests assert of a result of reclaim-quality."""
from lab.results import ResultCase

JUDGED = "hot zipf scan moving large classic-hot classic-zipf classic-large".split()


class RefaultCase(ResultCase):
    def assertChoosesWell(self, result):
        """As a healthy kernel does that has large folios."""
        self.assertNotIn("preempted", "".join(result["warnings"]))
        for phase in result["phases"]:
            name = phase["name"]
            refaults, hot, cold, lru, optimum = (
                self.value(result, f"{name}.refaults{part}")
                for part in ("", "_hot", "_cold", "_lru", "_optimum"))
            with self.subTest(name):
                self.assertEqual(hot + cold, refaults)
                self.assertLessEqual(optimum, min(refaults, lru))
                self.assertEqual(phase["lru_gen"], "n" if "classic" in name else "y")
                self.assertEqual(result["metrics"][f"{name}.refaults"].get("repeats", False),
                                 "kswapd" not in name)
                if "kswapd" in name:
                    self.assertEqual(phase["pressure"], "node")
                    continue
                # By the kernel's own count. A folio that was split may be only partly evicted.
                pages = self.value(result, f"{name}.host.pswpin") / refaults
                self.assertTrue(3.9 < pages <= 4 if "large" in name else pages == 1, pages)
                self.assertAlmostEqual(self.value(result, f"{name}.kept_pages"), 960, delta=64)
                if name in JUDGED:
                    self.assertAlmostEqual(refaults / lru, 1.1, delta=0.2)

    def assertBootsAgree(self, results):
        for name in JUDGED:
            values = [self.value(result, f"{name}.refaults") for result in results]
            self.assertLess(max(values) / min(values), 1.01, (name, values))
