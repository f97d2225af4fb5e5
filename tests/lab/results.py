"""What the lab's tests assert of a result."""
from support import Case


class ResultCase(Case):
    def value(self, result, name):
        return result["metrics"][name]["value"]

    def assertVerdict(self, result, verdict, *reasons):
        self.assertEqual(result["verdict"], verdict, result["reasons"])
        for reason in reasons:
            self.assertRegex("\n".join(result["reasons"]), reason)

    def assertSmokePassed(self, result):
        self.assertVerdict(result, "pass")
        self.assertEqual((result["reasons"], result["finished"]), ([], True))
        for name in ("host.pswpin", "host.pswpout", "host.kvm_age_hva", "latency_p99_ms"):
            self.assertGreater(self.value(result, f"read.{name}"), 0, name)
        self.assertEqual([self.value(result, f"read.{name}")
                          for name in ("ops", "hits", "misses", "errors", "corrupt")],
                         [600, 600, 0, 0, 0])
        evidence = {item["name"]: item for item in result["phases"][1]["evidence"]}
        self.assertLess(evidence["limit"]["value"], evidence["limit"]["bound"])
        self.assertGreater(evidence["aging"]["value"], 0)
        self.assertGreaterEqual(evidence["swap_ins"]["value"], evidence["swap_ins"]["bound"])

    def assertKeptBothPhases(self, result):
        self.assertEqual([phase["complete"] for phase in result["phases"]], [True, False])
        self.assertGreater(self.value(result, "fill.ops"), 0)
        self.assertGreater(self.value(result, "read.ops"), 0)
        self.assertIn("read.host.pswpin", result["metrics"])
