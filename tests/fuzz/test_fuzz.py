"""Runs each parser under libFuzzer, ASan and UBSan."""
import json
import os
import re

from cli.made_up import ROME_CSV
from cli.test_kernels import bz_image
from support import ROOT, Case, full_only, run

SECONDS = int(os.environ.get("KVMPRESS_FUZZ_SECONDS", 600))
BUILD = ROOT / "build-fuzz"
FORMAT_1 = ROOT / "tests/fixtures/format-1"
SCENARIOS = [path.read_text() for path in
             [*(ROOT / "host-scripts/scenarios").glob("*.ini"), FORMAT_1 / "scenario.ini"]]
MESSAGES = [
    {"type": "totals", "ops": 2, "hits": 1, "seconds": 1.5, "corrupt": 1, "stored_misses": 1,
     "misses": 1, "errors": 0, "stored_gets": 2, "corrupt_examples": ["k"],
     "metrics": {"ops": {"value": 2, "unit": "ops"}}, "stats": {"evictions": 1},
     "histogram": {"min": 1, "max": 900, "sum": 901.0, "buckets": [1, 1, 900, 1]},
     "evidence": [{"name": "n", "value": 1, "relation": ">=", "bound": 2, "unit": "bytes"}]},
    {"type": "progress", "kind": 2, "text": "t", "done": 0.5, "seconds": 1.0},
    {"type": "append", "file": "probe-p/data", "hex": "00ff"},
    {"type": "error", "status": 4, "text": "\x1b", "fix": "f"},
    {"type": "result", "latest": "fail",
     "result": json.loads((FORMAT_1 / "result/result.json").read_text())},
]
SEEDS = {
    "binary": [b"\x81\0\0\0\4\0\0\0\0\0\0\6" + bytes(16) + b"hi\x81\1" + bytes(22) + b"ERROR \r\n"],
    "text": ["VALUE k 0 2\r\nhi\r\nEND\r\nSTORED\r\nNOT_STORED\r\nSERVER_ERROR out of memory\r\n"],
    "meta": ["VA 2\r\nhi\r\nEN\r\nHD\r\nNS\r\nSERVER_ERROR object too large\r\n"],
    "scenario": SCENARIOS + [text.replace("format = 1", "fit = shrink") for text in SCENARIOS],
    "steps": ["guest log=ring nested aliases pedantic\nmemslot a anon 8 guest=1G-3 host=2 huge\n"
              "memslot b file 4 skew=1 logged\n> write nested a:0-3, 7 b # why\nfork busy=a:1\n"
              "allocate 64K all\nmove userfaultfd +2 a:0\nclear damon-paddr b\n"],
    "channel": [json.dumps(message) + "\n" for message in MESSAGES] + ["[ 1.0] BUG: x\n"],
    "trace": ["7\n0x10 w\n7\n", 'Title\r\nOp;Key\r\nget;"a b"\r\nset;c\r\n'],
    "csv": [ROME_CSV, 'Title\r\nLabel;Metric;Value;Sweep\r\na;"m ""x""";1.234,5;k=1\r\nb;m;2;\r\n'],
    "kernel-files": [
        "Filename Type Size Used Priority\n/a\\040b file 4 0 -2\n", "4,1,2,-;WARNING: x\n",
        "Node 0, zone Normal\n  pages free 7\n high 1\n protection: (0, 1)\n count: 3\n",
        "memcg 2 /g\n node 0\n 4 10 5 6\n 5 1 7 8\n", "7f00 bind:0 anon=3 N0=3\n", "0-3,8",
        "cgroup2 /sys/fs/cgroup cgroup2 rw 0 0\n", "CPU implementer : 0x41\nCPU part : 1\n",
        b"\4\0\0\0\4\0\0\0\3\0\0\0GNU\0abcd", bz_image(), bytes(56) + b"ARMd" + bytes(68),
        b"\x7fELF\2\1" + bytes(10) + b"\2\0\x15\0" + bytes(44) + b"Linux version 6.1 (x)\0"],
}


@full_only
class Fuzz(Case):
    @classmethod
    def setUpClass(cls):
        if not (BUILD / "build.ninja").exists():
            run("meson", "setup", BUILD, ROOT, "-Dtests=true", "-Db_sanitize=address,undefined",
                "-Db_lundef=false", "-Dc_args=-fsanitize=fuzzer-no-link -fno-sanitize-recover=all",
                env={**os.environ, "CC": "clang"}, check=True)
        run("ninja", "-C", BUILD, *(f"tests/fuzz-{name}" for name in SEEDS), timeout=1200,
            check=True)

    def fuzz(self, name):
        corpus = self.folder()
        for number, seed in enumerate(SEEDS[name]):
            (corpus / str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)
        # The limit on one allocation is what an absurd length would run into.
        done = run(BUILD / f"tests/fuzz-{name}", corpus, f"-max_total_time={SECONDS}",
                   "-malloc_limit_mb=32", "-timeout=60", "-verbosity=0", "-print_final_stats=1",
                   cwd=BUILD, timeout=SECONDS + 300)
        self.assertExit(done, 0)
        inputs = int(re.search(r"number_of_executed_units: (\d+)", done.stderr)[1])
        self.assertGreater(inputs, 1000)
        print(f"     {name}: {inputs} inputs", flush=True)


for target in SEEDS:
    setattr(Fuzz, f"test_{target.replace('-', '_')}", lambda self, name=target: self.fuzz(name))
