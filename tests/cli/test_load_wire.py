"""The requests that kvmpress-load sends, against those recorded from memtier_benchmark 1.4.0."""
import json
from pathlib import Path

from cli.recorder import Recorder
from cli.server import ENGINES, LOAD, PROTOCOLS
from support import Case, run

RECORDED = json.loads((Path(__file__).parent / "memtier-requests.json").read_text())


def one_key_each(connections):
    return [[f"get {key}" if line.startswith("get") else line
             for line in lines for key in (line.split()[1:] if line.startswith("get") else [None])]
            for lines in connections]


class Wire(Case):
    def requests(self, flags):
        with Recorder(self.folder() / "socket") as server:
            self.assertExit(run(LOAD, "-S", server.path, *flags.split()), 0)
        return sorted(server.connections)

    def test_the_same_flags_send_the_same_requests(self):
        for case in RECORDED:
            beyond_libmemcached = any(flag in case["flags"]
                                      for flag in ("-c 2", "--pipeline 2", "--multi-key-get"))
            for engine in ENGINES[:2] if beyond_libmemcached else ENGINES:
                with self.subTest(f"{case['flags']} --engine {engine}"):
                    self.assertEqual(self.requests(f"{case['flags']} --engine {engine}"),
                                     case["connections"])

    def test_every_protocol_asks_for_the_same_keys(self):
        for case in RECORDED:
            for protocol in PROTOCOLS:
                with self.subTest(f"{case['flags']} -P {protocol}"):
                    self.assertEqual(one_key_each(self.requests(f"{case['flags']} -P {protocol}")),
                                     one_key_each(case["connections"]))

    def test_randomize_picks_another_seed_that_all_connections_share(self):
        first, second = (self.requests("-t 1 -c 2 -n 5 --randomize") for _ in "12")
        self.assertEqual(first[0], first[1])
        self.assertNotEqual(first, second)
