"""Files as people type them, the limits on their size, and those of earlier releases."""
import csv
import json
import shutil

from cli.made_up import ResultsCase
from support import ROOT

FORMAT_1 = ROOT / "tests/fixtures/format-1"
LOAD = "-c 1 -t 2 --ratio 1:0 --key-pattern=P:P -n allkeys --key-maximum=9999 -d 2000"
SOCKET = "/var/run/memcached/memcached.sock"
CLEAN = f"""[guest]
memory = 1G
[memcached]
args = -m 512
[phase fill]
load = {LOAD}
[phase read]
load = -c 1 --ratio 0:1 --key-maximum=9999
"""
PASTED = f"memtier_benchmark -S {SOCKET} \\\n    " + LOAD.replace(" --k", " \\\n    --k")
SPELLINGS = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "joined from two files": CLEAN.replace("[phase read]", "\ufeff[phase read]"),
    "tabs": CLEAN.replace(" ", "\t"),
    "letter case": CLEAN.replace("[guest]\nmemory = 1G", "[Guest]\nMEMORY = 1g"),
    "MiB": CLEAN.replace("1G", "1024 MiB"),
    "long lines": f"; {'x' * 200000}\n" + CLEAN.replace("-t 2", f"-t{' ' * 200000}2"),
    "pasted": CLEAN.replace(LOAD, PASTED).replace("-m 512", "memcached \\\n -m 512"),
    "with its prompt": CLEAN.replace(LOAD, "GUEST $ /usr/bin/" + PASTED),
    "quoted in a reply": CLEAN.replace(LOAD, "> > $ " + PASTED.replace("\n", "\n> > ")),
    "on one line": CLEAN.replace(LOAD, PASTED.replace("\n", " ")),
}


class Inputs(ResultsCase):
    def plan(self, text, *args):
        return self.kvmpress("run", self.write("my.ini", text), "--dry-run", *args)

    def test_every_spelling_of_a_scenario_gives_the_same_plan(self):
        for args in ([], ["--fit"]):
            clean = self.plan(CLEAN, *args)
            self.assertExit(clean, 0)
            for name, text in SPELLINGS.items():
                with self.subTest(name, args=args):
                    done = self.plan(text, *args)
                    self.assertEqual((done.stdout, done.stderr), (clean.stdout, clean.stderr))

    def test_a_scenario_has_the_name_of_its_file(self):
        for name in ("my.ini", "my.INI"):
            done = self.kvmpress("run", self.write(name, CLEAN), "--dry-run")
            self.assertRegex(done.stdout, r"(?m)^scenario +my$")

    def test_a_scenario_past_a_limit_is_refused(self):
        for text, complaint in (
                (CLEAN + ";" * (1 << 20), "up to 1M"),
                ("".join(f"[phase p{n}]\n" for n in range(65)), "my.ini:65: a scenario holds at"),
                (CLEAN + "".join(f"[variant v{n}]\n" for n in range(65)), "at most 64 variants"),
                (CLEAN.replace("memory = 1G", "count = 4097"), "my.ini:2: guest.count")):
            self.assertExit(self.plan(text), 2, complaint)

    def test_samples_past_a_limit_are_refused(self):
        header = "label,metric,value\n"
        with open(self.tmp / "large.csv", "wb") as file:
            file.truncate(257 << 20)
        self.write("wide.csv", header + "a,m,1" + "," * 16384)
        self.write("sparse.csv", header + "".join(f"l{n},m{n},1\n" for n in range(1001)))
        for name, complaint in (("large", "up to 256M"), ("wide", "wide.csv:2: a row holds"),
                                ("sparse", "compare fewer at once")):
            self.assertExit(self.kvmpress("compare", f"{name}.csv"), 2, complaint)

    def test_ten_times_the_usual_size_works(self):
        done = self.kvmpress("run", "multichase", "--dry-run", "--set", "guest.count=640")
        self.assertExit(done, 0)
        self.assertIn("guest 639 ", done.stdout)
        self.results("a", range(500))
        self.results("b", range(1000, 1500))
        self.assertEqual(self.compared("a", "b")[0]["verdict"], "better")


class Format1(ResultsCase):
    """These files were stored by release 0.1.0, and must never be edited."""

    def test_its_result_opens_whole(self):
        stored = json.loads((FORMAT_1 / "result/result.json").read_text())
        done = self.kvmpress("report", "--csv", "--html", "r.html", FORMAT_1 / "result")
        self.assertExit(done, 0)
        self.assertEqual({row["metric"]: (float(row["value"]), row["unit"], row["better"])
                          for row in csv.DictReader(done.stdout.splitlines())},
                         {name: (metric["value"], metric["unit"], metric["better"])
                          for name, metric in stored["metrics"].items()})
        plots = (self.tmp / "r.html").read_text().split("<figure>")
        self.assertEqual(sum("<polyline" in plot for plot in plots), 6)
        self.assertIn(stored["host"]["kernel"], self.kvmpress("report", FORMAT_1 / "result").stdout)

    def test_its_scenario_keeps_its_meaning(self):
        shutil.copy(FORMAT_1 / "scenario.ini", self.tmp)
        done = self.kvmpress("run", "scenario.ini", "--dry-run")
        self.assertExit(done, 0)
        for part in (FORMAT_1 / "plan-parts.txt").read_text().splitlines():
            self.assertIn(part, done.stdout)
