"""Runs each reply parser under libFuzzer, ASan and UBSan. Only tests/run --full does this."""
import os
import re

from support import ROOT, Case, run

SECONDS = int(os.environ.get("KVMPRESS_FUZZ_SECONDS", 600))
SOURCES = ["tests/fuzz/replies.c", "common/error.c", "common/text.c", "common/util.c",
           *(ROOT / "loadgen/memcached/protocols").glob("*.c")]
SEEDS = {
    "binary": b"\x81\0\0\0\4\0\0\0\0\0\0\6" + bytes(16) + b"hi\x81\1" + bytes(22) + b"ERROR x\r\n",
    "text": b"VALUE k 0 2\r\nhi\r\nEND\r\nSTORED\r\nNOT_STORED\r\nSERVER_ERROR out of memory\r\n",
    "meta": b"VA 2\r\nhi\r\nEN\r\nHD\r\nNS\r\nSERVER_ERROR object too large\r\n",
}


class Fuzz(Case):
    def test_the_reply_parsers(self):
        fuzzers = {}
        for name, seed in SEEDS.items():
            program, corpus = self.tmp / name, self.folder()
            (corpus / "seed").write_bytes(seed)
            self.assertExit(run("clang", "-g", "-O1", "-D_GNU_SOURCE", "-I.",
                                "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all",
                                f"-DFUZZED_PROTOCOL={name}_protocol", *SOURCES, "-o", program,
                                cwd=ROOT), 0)
            # The limit on one allocation is what an absurd length would run into.
            fuzzers[name] = self.start(program, corpus, f"-max_total_time={SECONDS}",
                                       "-malloc_limit_mb=16", "-verbosity=0",
                                       "-print_final_stats=1", cwd=self.tmp, errors="replace")
        for name, fuzzer in fuzzers.items():
            with self.subTest(name):
                done = self.finish(fuzzer, SECONDS + 300)
                self.assertExit(done, 0)
                inputs = int(re.search(r"number_of_executed_units: (\d+)", done.stderr)[1])
                self.assertGreater(inputs, 1000)
                print(f"     {name}: {inputs} inputs", flush=True)
