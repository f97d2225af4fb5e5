"""kvmpress-load's flags, and its output as the scripts written for memtier_benchmark read it."""
import csv
import re

from cli.server import LOAD, LoadCase, Memcached
from support import run

MIXED = "-n 1100 --key-maximum 100"


class Output(LoadCase):
    def test_the_table_has_memtiers_columns_and_agrees_with_the_json(self):
        out = self.load(Memcached(self), f"{MIXED} --print-percentiles 50,99.9,99.95,99.99").stdout
        ours = self.document()["ALL STATS"]
        lines = out.splitlines()
        self.assertEqual(lines[:3], ["1         Threads", "1         Connections per thread",
                                     "1100      Requests per client"])
        self.assertEqual(lines[5], "ALL STATS")
        self.assertEqual(lines[7], "Type         Ops/sec     Hits/sec   Misses/sec    Avg. Latency"
                         "     p50 Latency   p99.9 Latency p99.950 Latency p99.990 Latency"
                         "       KB/sec ")
        rows = {line.split()[0]: line.split()[1:] for line in lines[9:13]}
        self.assertEqual(list(rows), ["Sets", "Gets", "Waits", "Totals"])
        self.assertEqual(rows["Sets"][1:3], ["---"] * 2)
        self.assertEqual(rows["Waits"], ["0.00"] + ["---"] * 8)
        self.assertEqual(sum("Totals" in line for line in lines), 1)
        totals = ours["Totals"]
        wanted = [totals["Ops/sec"], totals["Hits/sec"], totals["Misses/sec"],
                  totals["Average Latency"],
                  *(totals["Percentile Latencies"][name]
                    for name in ("p50.00", "p99.90", "p99.95", "p99.99")), totals["KB/sec"]]
        self.assertEqual(len(rows["Totals"]), len(wanted))
        for cell, value in zip(rows["Totals"], wanted):
            self.assertAlmostEqual(float(cell), value, delta=10 ** -len(cell.split(".")[1]))

    def test_the_distribution_rises_to_the_worst_latency(self):
        out = self.load(Memcached(self), MIXED).stdout
        for command, row in (("SET", "Sets"), ("GET", "Gets")):
            points = [(float(ms), float(percent)) for ms, percent in
                      re.findall(rf"(?m)^{command} +([\d.]+) +([\d.]+)$", out)]
            self.assertEqual(points, sorted(points))
            self.assertEqual([percent for _, percent in points[:3] + points[-1:]], [0, 5, 10, 100])
            self.assertAlmostEqual(points[-1][0], self.document()["ALL STATS"][row]["Max Latency"],
                                   delta=0.001)
        self.assertNotIn("GET", self.load(Memcached(self), f"{MIXED} --hide-histogram").stdout)

    def test_several_runs(self):
        out = self.load(Memcached(self), f"{MIXED} -x 3 --print-all-runs").stdout
        titles = [f"RUN #{n} RESULTS" for n in (1, 2, 3)] + [
            "BEST RUN RESULTS", "WORST RUN RESULTS", "AGGREGATED AVERAGE RESULTS (3 runs)"]
        self.assertEqual(re.findall(r"(?m)^.*RESULTS.*$", out), titles)
        *runs, best, worst, average = [self.document()[title]["Totals"]["Ops/sec"]
                                       for title in titles]
        self.assertEqual((best, worst), (max(runs), min(runs)))
        self.assertTrue(worst <= average <= best)

    def test_the_files(self):
        done = self.load(Memcached(self), f"{MIXED} -c 2 -o {self.tmp}/table --show-config"
                         f" --hdr-file-prefix {self.tmp}/h --client-stats {self.tmp}/c")
        self.assertIn("key_maximum = 100\n", done.stdout)
        self.assertNotIn("Totals", done.stdout)
        self.assertIn("Totals", (self.tmp / "table").read_text())
        for name, count in (("FULL_RUN", 2200), ("GET_command_run", 2000),
                            ("SET_command_run", 200)):
            self.assertRegex((self.tmp / f"h_{name}_1.txt").read_text(), rf"1.000000 +{count} +inf")
        for client in (0, 1):
            seconds = (self.tmp / f"c-1-0-{client}.csv").read_text().split("\n\n")[0]
            rows = list(csv.DictReader(seconds.splitlines()[1:]))
            self.assertEqual(sum(int(row["GET Requests"]) for row in rows), 1000)
        self.assertEqual(self.document()["ALL STATS"]["Totals"]["Count"], 2200)

    def test_a_file_that_cannot_be_written(self):
        server = Memcached(self)
        for flag in ("-o", "--json-out-file", "--hdr-file-prefix", "--client-stats"):
            self.load(server, f"{flag} {self.tmp}/no/file", 2, "cannot create")
        self.assertEqual(server.stats()["cmd_set"], 0)
        self.assertIn("Totals", self.load(server, "-n 5 --json-out-file /dev/full", 5,
                                          "No space left").stdout)

    def test_flags_may_be_cut_short_and_repeated(self):
        self.load(Memcached(self), "-n 9 -n5 --key-max=7 --rate-limit 9999 --print-percentile 75"
                  " --e 1-9 --req 4 --hi -Rd3")
        config = self.document()["configuration"]
        self.assertEqual([config[key] for key in ("key_maximum", "rate_limit", "expiry_range",
                                                  "requests", "data_size", "random_data")],
                         [7, 9999, "1:9", 4, 3, "true"])

    def test_bad_flags_are_refused_by_name(self):
        cases = {
            "--cluster-mode": "--cluster-mode is not supported",
            "--tls": "flag for TLS",
            "--key=k.pem": "flag for TLS",
            "--data-import x": "imported data",
            "--verify-only": "imported data",
            "--wait-ratio 1:1": "flag for Redis",
            "-P redis": '"redis" is not supported',
            "--nonsense": "unknown flag --nonsense",
            "--key-m 1": "could mean --key-minimum, --key-maximum, --key-median",
            "stray": '"stray" is no flag',
            "-n": "--requests needs a value",
            "-n 0": "out of range",
            "-d -1": "not a whole number",
            "-n 1 --test-time 1": "exclude each other",
            "-p 1": "--unix-socket excludes",
            "--ratio 0:0": "would send nothing",
            "--key-pattern P:R": "both sides",
            "--key-minimum 9 --key-maximum 1": "is above",
            "-d 1 --data-size-range 1-2": "only one of",
            "--data-size-range 9-1": "ends before it starts",
            "--key-stddev 3": "need G",
            "--hot-keys 3": "need H",
            "--verify-seed 1": "needs --verify",
            "-P memcache_text -a a:b": "needs -P memcache_binary",
            "--key-prefix " + "k" * 245: "too long",
            "--engine libmemcached": "needs --clients 1",
            "--engine libmemcached -c 1 --pipeline 2": "needs --pipeline 1",
            "--engine libmemcached -c 1 -P memcache_meta": "does not speak",
        }
        for flags, complaint in cases.items():
            with self.subTest(flags):
                self.assertExit(run(LOAD, "-S", self.tmp / "none", *flags.split()), 2, complaint)
