# SPDX-License-Identifier: MIT
"""Results and tables with chosen figures, for the commands that read them."""
import itertools
import json

from support import SANITIZED, Case, run

# Five runs a side that give the statistics in the report "Re: [mm/page_alloc] 7fef431be9:
# vm-scalability.throughput 87.8% improvement" (LKML, 23 October 2020), for its AMD Rome machine.
ROME = {
    ("bbf5c979011a", "truncate"):
        [34145093376, 35050754363, 35521843244, 36069645107, 37176031393],
    ("0eed18403b89", "truncate"):
        [34908582472, 35270827457, 35495102793, 35785989881, 36828513899],
    ("bbf5c979011a", "anon_wx_rand_mt"):
        [5041427, 5043742, 5128602, 5214711, 5278160],
    ("0eed18403b89", "anon_wx_rand_mt"):
        [5323419, 5455112, 5457595, 5505827, 5513787],
}
ROME_CSV = "label,metric,value,unit,better\n" + "".join(
    f"{label},{metric},{value},KiB/s,higher\n"
    for (label, metric), values in ROME.items() for value in values)
STEADY = [100, 101, 99, 100.5, 99.5]


class ResultsCase(Case):
    seconds = itertools.count()

    def kvmpress(self, *args, **options):
        return run(SANITIZED / "kvmpress", *args, cwd=self.tmp, **options)

    def write(self, name, content):
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def result(self, folder, label, rate, emulated=False, host={}, settings={}, **fields):
        metrics = {"read.ops_per_sec": {"value": rate, "unit": "ops/s", "better": "higher",
                                        "emulated": emulated},
                   "read.hits": {"value": rate, "unit": "keys", "better": "neither"}}
        return self.write(f"{folder}/result.json", json.dumps({
            "format": 1, "verdict": "pass", "label": label, "metrics": metrics, "guests": [{}],
            "started": f"2026-01-01T{next(self.seconds):08}", "host": {"kernel": "6.12", **host},
            "scenario": {"name": "s", "settings": {"scenario.judge": "read.ops_per_sec",
                                                   **settings}}, **fields}))

    def results(self, label, rates, folder=None, **fields):
        for n, rate in enumerate(rates):
            self.result(f"{folder or label}/{n}", label, rate, **fields)

    def compared(self, *args):
        done = self.kvmpress("compare", "--json", *args)
        self.assertExit(done, 0)
        self.output = json.loads(done.stdout)
        return self.output["comparisons"]
