"""kvmpress-load against a real memcached, whose own statistics are the truth."""
import os
import shutil
import socket

from cli.server import ENGINES, FILL, LOAD, PAIRS, READ, LoadCase, Memcached
from support import run

PUBLISHED = ("-P memcache_binary -c 1 -t 92 --pipeline 1 --key-minimum=1 --key-maximum=500"
             " -n allkeys")


def has_ipv6():
    try:
        with socket.socket(socket.AF_INET6) as probe:
            probe.bind(("::1", 0))
        return True
    except OSError:
        return False


class Counts(LoadCase):
    def assertAgrees(self, server, flags):
        before = server.stats()
        ours = self.measure(server, flags)
        after = server.stats()
        rise = {key: after[key] - before[key]
                for key in ("cmd_set", "get_hits", "get_misses", "bytes_read")}
        # The second request for statistics is the only other traffic.
        self.assertEqual(rise, {
            "cmd_set": ours["Sets"]["Count"],
            "get_hits": ours["Gets"]["Hits"],
            "get_misses": ours["Gets"]["Misses"],
            "bytes_read": rise["bytes_read"] if "libmemcached" in flags else
            24 + sum(second["Bytes TX"] for second in ours["Totals"]["Time-Serie"].values()),
        })
        return ours

    def test_the_published_commands_run_unchanged(self):
        for engine in ENGINES:
            with self.subTest(engine):
                server = Memcached(self, "-B", "binary")
                self.assertAgrees(server, f"{PUBLISHED} --ratio 1:0 --key-pattern=P:P -d 2000"
                                  f" --engine {engine}")
                self.assertEqual(server.stats()["curr_items"], 500)
                self.assertEqual(server.get("memtier-500"), b"x" * 2000)
                read = self.assertAgrees(server, f"{PUBLISHED} --ratio 0:1 --key-pattern=R:R"
                                         f" --randomize --distinct-client-seed --engine {engine}")
                self.assertEqual((read["Gets"]["Hits"], read["Gets"]["Misses"]), (92 * 500, 0))
                self.assertEqual(self.document()["configuration"]["engine"], engine)

    def test_counts_equal_the_servers_for_every_engine_and_protocol(self):
        for pair in PAIRS:
            shapes = ["-t 3", "-t 2 --reconnect-interval 70", "--rate-limiting 20000"]
            if "libmemcached" not in pair:
                shapes += ["-t 2 -c 3 --pipeline 16", "--multi-key-get 3 --pipeline 5",
                           "-c 2 --pipeline 8 --reconnect-interval 50"]
            for shape in shapes:
                with self.subTest(f"{pair} {shape}"):
                    ours = self.assertAgrees(
                        Memcached(self), f"{pair} {shape} -n 500 --ratio 1:4 --key-maximum 200"
                        " --data-size-range 1-3000 --distinct-client-seed --verify")
                    config = self.document()["configuration"]
                    self.assertEqual(ours["Totals"]["Count"],
                                     500 * config["threads"] * config["clients"])
                    self.assertTrue(ours["Gets"]["Hits"] and ours["Gets"]["Misses"])

    def test_libmemcached_counts_the_same_bytes_as_our_own_text_client(self):
        def traffic(engine):
            ours = self.measure(Memcached(self), f"-P memcache_text --engine {engine} -n 300"
                                " --key-maximum 50 --data-size-range 1-2000")
            return [sum(second[way] for second in ours["Totals"]["Time-Serie"].values())
                    for way in ("Bytes RX", "Bytes TX")]

        self.assertEqual(traffic("libmemcached"), traffic("libevent"))

    def test_values_larger_than_the_sockets_buffers_do_not_deadlock(self):
        for pair in PAIRS:
            with self.subTest(pair):
                depth = 1 if "libmemcached" in pair else 64
                ours = self.assertAgrees(
                    Memcached(self), f"{pair} --pipeline {depth} -d 900000 -n 100 --ratio 1:1"
                    " --key-pattern S:S --key-maximum 9 --verify")
                self.assertEqual(ours["Gets"]["Hits"], 50)

    def test_tcp(self):
        for host, family in [("127.0.0.1", "-4")] + [("::1", "-6")] * has_ipv6():
            server = Memcached(self, host=host)
            for pair in PAIRS:
                with self.subTest(f"{host} {pair}"):
                    ours = self.assertAgrees(server, f"{pair} {family} -n 200 --key-maximum 9")
                    self.assertEqual(ours["Totals"]["Count"], 200)
            self.load(server, "-n 1 " + ("-6" if family == "-4" else "-4"), 5, "cannot connect")

    def test_allkeys_writes_each_key_once_and_no_other(self):
        for shape in ["S:S", "P:P -t 2 -c 4", "P:P -c 16"]:
            with self.subTest(shape):
                server = Memcached(self)
                self.load(server, "--ratio 1:0 -n allkeys --key-minimum 1 --key-maximum 10"
                          f" --key-pattern {shape}")
                stats = server.stats()
                self.assertEqual((stats["curr_items"], stats["cmd_set"]), (10, 10))
                self.assertTrue(all(server.get(f"memtier-{id}") for id in range(1, 11)))

    def test_reconnecting_makes_a_connection_for_each_interval(self):
        for engine in ENGINES:
            with self.subTest(engine):
                server = Memcached(self)
                before = server.stats()["total_connections"]
                self.load(server, f"--engine {engine} -n 30 --reconnect-interval 10")
                self.assertEqual(server.stats()["total_connections"] - before, 3)

    def test_the_rate_times_the_duration_is_the_count(self):
        ours = self.measure(Memcached(self), "-t 2 -c 10 -n 300")
        self.assertAlmostEqual(ours["Totals"]["Ops/sec"] * ours["Runtime"]["Seconds"], 6000, 2)
        self.assertNotEqual(ours["Runtime"]["Seconds"] % 1, 0)

    def test_a_timed_run_has_a_series_that_adds_up(self):
        for engine in ENGINES:
            with self.subTest(engine):
                ours = self.assertAgrees(Memcached(self), f"--engine {engine} -t 2 --test-time 1")
                self.assertGreaterEqual(ours["Runtime"]["Seconds"], 1)
                for row in ("Sets", "Gets", "Totals"):
                    series = ours[row]["Time-Serie"].values()
                    self.assertEqual(sum(second["Count"] for second in series), ours[row]["Count"])

    def test_hot_and_cold_gets_have_their_own_figures(self):
        server = Memcached(self)
        self.load(server, f"{FILL} --key-minimum 1 --key-maximum 100")
        ours = self.measure(server, "--ratio 0:1 --key-pattern R:H --key-minimum 1"
                            " --key-maximum 1000 -n 5000")
        hot, cold = ours["Hot Gets"], ours["Cold Gets"]
        self.assertEqual((hot["Misses"], cold["Hits"]), (0, 0))
        self.assertEqual(hot["Count"] + cold["Count"], 5000)
        self.assertAlmostEqual(hot["Count"], 4500, delta=100)
        self.assertTrue(hot["Percentile Latencies"]["p99.00"] and
                        cold["Percentile Latencies"]["p99.00"])

    def test_misses_on_stored_keys_are_counted_apart(self):
        server = Memcached(self)
        self.load(server, f"{FILL} --key-minimum 1 --key-maximum 7")
        ours = self.measure(server, f"{READ} --key-minimum 1 --key-maximum 20"
                            " --stored-keys 1-8,19-30", 0, "such as memtier-8")
        self.assertEqual(ours["Problems"]["Stored keys missed"], 3)

    def test_sasl(self):
        database = self.tmp / "sasldb"
        self.assertExit(run("sh", "-c", 'echo secret | "$0" -p -c -a memcached -f "$1" tester',
                            shutil.which("saslpasswd2", path="/usr/sbin:/sbin:/usr/bin"),
                            database), 0)
        (self.tmp / "memcached.conf").write_text(f"mech_list: plain\nsasldb_path: {database}\n")
        server = Memcached(self, "-S", env={**os.environ, "SASL_CONF_PATH": str(self.tmp)})
        ours = self.measure(server, "-a tester:secret -n 50 --reconnect-interval 7 --key-maximum 1")
        self.assertTrue(ours["Gets"]["Hits"])
        self.assertNotIn("secret", self.json_file.read_text())
        self.load(server, "-a tester:wrong -n 1", 5, "refused the login")
        self.load(server, "-n 1", 1, "it wants a login")

    def test_the_default_engine_falls_back_where_the_kernel_forbids_it(self):
        forbid = ["strace", "-fo", "/dev/null", "-e", "inject=io_uring_setup:error=EPERM"]
        env = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}  # That check needs ptrace itself.
        server = Memcached(self)
        self.assertExit(run(*forbid, *self.command(server, "-n 9"), env=env), 0,
                        "does not allow io_uring (Operation not permitted); falling back")
        self.assertEqual(self.document()["configuration"]["engine"], "libevent")
        self.assertExit(run(*forbid, LOAD, *server.flags, "--engine", "io_uring", env=env), 4,
                        "use --engine libevent")
