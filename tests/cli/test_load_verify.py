"""--verify and --random-data, with values damaged inside a real memcached."""
import lzma
import zlib

from cli.server import FILL, PAIRS, READ, LoadCase, Memcached

KEYS = "--key-minimum 1 --key-maximum 20 --verify"


def flip(value, offset):
    return value[:offset] + bytes([value[offset] ^ 1]) + value[offset + 1:]


class Verify(LoadCase):
    def test_what_one_client_stores_any_other_verifies(self):
        sizes = ["-d 1", "-d 2001", "--data-size-range 1-5000", "--data-size-list 7:2,9000:1",
                 "--data-size-range 3-900 --data-size-pattern S"]
        server = Memcached(self)
        for i, writer in enumerate(PAIRS):
            for j, size in enumerate(sizes):
                with self.subTest(f"{writer} {size}"):
                    seed = f"{KEYS} --verify-seed {10 * i + j}"
                    self.load(server, f"{FILL} {seed} {writer} {size} -t 3")
                    ours = self.measure(server, f"{READ} {seed} {PAIRS[(i + j) % len(PAIRS)]}")
                    self.assertEqual((ours["Gets"]["Hits"], ours["Problems"]["Corrupt"]), (20, 0))

    def test_each_kind_of_damage_fails_and_names_the_key_and_the_offset(self):
        server = Memcached(self)
        self.load(server, f"{FILL} {KEYS} -d 16384 --verify-seed 3")
        stale = server.get("memtier-7")
        self.load(server, f"{FILL} {KEYS} -d 16384")
        good = server.get("memtier-7")
        damages = {
            "offset 9999 of 16384": flip(good, 9999),
            "zeroed up to offset 8191": good[:4096] + bytes(4096) + good[8192:],
            "offset 4096 of 16384": good[:4096] + good[8192:12288] + good[8192:],
            "cut short": good[:12288],
            "ends at offset 0": b"",
            "a stale copy, written with --verify-seed 3": stale,
            "another key's": server.get("memtier-8"),
        }
        multi = "-P memcache_text --ratio 0:4 --multi-key-get 4 -n 5"
        for complaint, value in damages.items():
            server.set("memtier-7", value)
            for reader in PAIRS + [multi]:
                with self.subTest(f"{reader}: {complaint}"):
                    ours = self.measure(server, f"{READ} {KEYS} {reader}", 1, "key memtier-7: ",
                                        complaint)
                    self.assertEqual(ours["Problems"]["Corrupt"], 1)

    def test_values_are_distinct_and_incompressible(self):
        for flag in ("--verify", "-R"):
            with self.subTest(flag):
                server = Memcached(self)
                self.load(server, f"{FILL} --key-minimum 1 --key-maximum 16 -c 4 -d 2000 {flag}")
                values = b"".join(server.get(f"memtier-{id}") for id in range(1, 17))
                for compress in (zlib.compress, lzma.compress):
                    self.assertGreaterEqual(len(compress(values)), 16 * 2000)
