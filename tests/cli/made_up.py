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
AGING = [f"{driver}_{state}" for driver in ("lru_gen", "page_idle", "damon")
         for state in ("young", "old", "unmapped")]
ALL_COSTS = AGING + ["reclaim_young", "reclaim_old", "evict", "refault"]
COST_PHASES = {"small-1k": ALL_COSTS, "small-4k": ALL_COSTS, "huge-16": AGING, "huge-64": AGING,
               "locks": ALL_COSTS, "profile": ALL_COSTS}
FAULT_FIGURES = [f"latency_{name}_us" for name in ("avg", "p50", "p90", "p99", "max")]


def metric(value, unit, better="neither", emulated=False):
    return {"value": value, "unit": unit, "better": better, "emulated": emulated}


def locks(phase, unit, locked, contentions, emulated=False):
    """Unless the kernel is LOCKED, aging takes no lock, and how long it is held is unmeasured."""
    taken = {"aging.write": 12288 * locked, "eviction.write": 1024, "fault.read": 2048}
    values = {"contentions": contentions * locked, f"wait_{unit}": 70 * contentions * locked}
    for who in ("aging", "eviction", "fault", "other"):
        for mode in ("read", "write"):
            count = taken.get(f"{who}.{mode}", 0)
            values[f"{who}.{mode}.acquisitions"] = count
            values[f"{who}.{mode}.waited_{unit}"] = contentions * bool(count) * locked
            if locked:
                values[f"{who}.{mode}.held_{unit}"] = 300 * count
    return {f"{phase}.mmu_lock.{name}":
            metric(value, unit, "lower", emulated) if name.endswith(unit) else
            metric(value, "events", "lower") for name, value in values.items()}


def profile(samples, locked):
    """Shares in percent, as (Children, Self). The one of rmap_walk is 400 samples at any length."""
    shares = {f"wrapper_{n}": (100, 0) for n in range(12)}
    shares.update({f"link_{n}": (60, 0) for n in range(12)}, shrink_folio_list=(60, 9))
    shares.update({f"leaf_{n}": (3 - n / 20, 3 - n / 20) for n in range(50)})
    shares.update({"kvm_mmu_notifier_clear_flush_young": (40, 2), "queued_write_lock": (2, 2)}
                  if locked else {"kvm_mmu_notifier_clear_flush_young": (8, 2)})
    functions = {name: {"children": round(children * samples / 100),
                        "self": round(own * samples / 100)}
                 for name, (children, own) in shares.items()}
    return {"samples": samples,
            "functions": {**functions, "rmap_walk": {"children": 400, "self": 400}}}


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

    def measured(self, folder, label, metrics, phases, **fields):
        """A result whose phases name their own metrics, and so which of them are judged."""
        self.result(folder, label, 0, metrics=metrics, phases=phases,
                    **{"scenario": {"name": "aging-cost"}, **fields})

    def cost_runs(self, label, scale=lambda name, run: 1, runs=2, lacks=None, locked=True,
                  folder=None):
        """Runs of aging-cost. Their kernel has no driver whose name is LACKS."""
        for n in range(runs):
            metrics, phases, unmeasured = {}, [], {}
            for phase, figures in COST_PHASES.items():
                judged = phase not in ("locks", "profile")
                phases.append({"name": phase, "workload": "cost", "reported": figures})
                for i, figure in enumerate(figures):
                    name = f"{phase}.{figure}"
                    if lacks and figure.startswith(lacks):
                        unmeasured[name] = f"the kernel has no {lacks}"
                    else:
                        metrics[name] = metric(100 * (i + 1) ** 2 * scale(name, n),
                                               "instructions/page",
                                               "lower" if judged else "neither")
            phases[-1]["profile"] = profile(1000 + 2000 * n, locked)
            metrics.update(locks("locks", "instructions", locked, 33 + 1411 * n))
            self.measured(f"{folder or label}/{n + 1}", label, metrics, phases,
                          unmeasured=unmeasured, host={"runs_on": "emulator", "clock": "counted"})

    def contention_run(self, folder, label, vcpus, locked=True, emulated=True, **fields):
        metrics = {f"fault.{name}": metric(10 * (i + 1) * (vcpus if locked else 1), "us", "lower",
                                           emulated) for i, name in enumerate(FAULT_FIGURES)}
        metrics.update(locks("fault", "us", locked, 100 * vcpus, emulated))
        metrics["fault.aging.pass_p50_ms"] = metric(2.5, "ms", "lower", emulated)
        self.measured(folder, label, metrics,
                      [{"name": "fault", "workload": "touch", "reported": FAULT_FIGURES}],
                      scenario={"name": "aging-contention", "variant": f"vcpus-{vcpus}"}, **fields)
