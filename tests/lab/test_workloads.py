"""The scenarios of kvmpress-micro, and the user's own programs as phases."""
import json
import re

from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run

KVMPRESS = PLAIN / "kvmpress"
EVERY_KIND = """
[phase files]
micro = truncate --size 16M
[phase columns]
micro = os --size 1M --tries 1 --only sh,lat_rpc_tcp,create_10k
[phase own]
exec = busybox echo '{"metrics": {"score": {"value": 7, "unit": "points", "better": "higher"}}}'
[phase outside]
where = host
exec = busybox cat /proc/self/cgroup
[phase broken]
exec = busybox false
"""
ONLY_ON_THE_HOST = """
[host]
swap_size = 256M
[pressure]
by = none
limit = 64M
[phase first]
where = host
exec = busybox true
[phase second]
where = host
exec = busybox sh -c "exit 4"
"""


class Workloads(ResultCase):
    def test_vm_scalability_passes_fitted_without_a_guest(self):
        result = self.passing("vm-scalability", "--fit")
        self.assertEqual((result["guests"], result["plan"]["by"]), ([], "none"))
        self.assertEqual(self.value(result, "truncate.pages"), (96 << 20) // 4096)
        # The kernel's own count of its page cache agrees.
        self.assertAlmostEqual(self.value(result, "truncate.cache_shrank"), 24576, delta=2000)
        self.assertEqual(self.value(result, "anon_wx_rand_mt.ops"), (96 << 20) // 8)
        self.assertTrue(result["metrics"]["anon_wx_rand_mt.throughput"]["emulated"])

    @full_only
    def test_memcg_overhead_gives_six_tables_with_a_row_for_each_variant(self):
        done = run(*self.command("memcg-overhead", "--fit"), timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertEqual(len(re.findall(r"\nlimited +[\d-].*\nunlimited +[\d-].*\ndisabled +[\d-]",
                                        done.stdout)), 6)
        results = [json.loads((self.tmp / "out" / name / "result.json").read_text())
                   for name in ("limited", "unlimited", "disabled")]
        self.assertEqual([(result["host"]["memory_controller"],
                           result["host_phases"].get("limit_bytes")) for result in results],
                         [(True, 256 << 20), (True, None), (False, None)])

    @full_only
    def test_multichase_passes_fitted_and_its_guests_add_up(self):
        result = self.passing("multichase", "--fit")
        self.assertEqual(len({guest["cgroup"] for guest in result["guests"]}), 2)
        for guest in (0, 1):
            self.assertPressed(result, guest)
        self.assertEqual(self.value(result, "chase.ops"),
                         sum(part["ops"] for part in result["phases"][0]["guests"]))

    def test_every_kind_of_phase_runs_where_it_is_told_to(self):
        (self.tmp / "my.ini").write_text(EVERY_KIND)
        self.assertExit(run(*self.command(self.tmp / "my.ini"), timeout=RUN_SECONDS), 1,
                        "phase broken: guest 0: ", "exited with code 1")
        result = self.result()
        self.assertEqual([phase["complete"] for phase in result["phases"]], [True] * 4 + [False])
        self.assertEqual([self.value(result, name) for name in ("files.pages", "own.score")],
                         [4096, 7])
        self.assertGreater(self.value(result, "columns.lat_rpc_tcp"), 0)
        self.assertIn("0::/kvmpress-", (self.tmp / "out/console-host.log").read_text())

    def test_the_labs_disk_serves_as_swap_of_a_given_size_and_exit_4_is_a_skip(self):
        (self.tmp / "own.ini").write_text(ONLY_ON_THE_HOST)
        self.assertExit(run(*self.command(self.tmp / "own.ini"), timeout=RUN_SECONDS), 4)
        result = self.result()
        self.assertVerdict(result, "skip", "phase second: .*skipped its test")
        self.assertEqual([swap["path"] for swap in result["host"]["swaps"]], ["/dev/vda"])
        self.assertEqual([phase["complete"] for phase in result["phases"]], [True, False])

    @full_only
    def test_a_matrix_of_overcommits(self):
        done = run(*self.command("--matrix", "pressure.overcommit=2,3"), timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        for number, overcommit in enumerate((2, 3), 1):
            path = self.tmp / f"out/{number}-pressure.overcommit={overcommit}/result.json"
            result = json.loads(path.read_text())
            self.assertSmokePassed(result)
            self.assertAlmostEqual(result["plan"]["overcommit"], overcommit, places=2)

    @full_only
    def test_a_phase_on_the_host_can_be_put_under_pressure(self):
        (self.tmp / "my.ini").write_text("[pressure]\novercommit = 2\n[phase chase]\nwhere = host\n"
                                         "micro = chase --size 64M --runtime 5\n")
        evidence = self.passing(self.tmp / "my.ini")["phases"][0]["evidence"]
        self.assertEqual([item["name"] for item in evidence], ["limit", "swap_ins"])

    @full_only
    def test_ab_over_two_kernels_gives_the_report_of_2020(self):
        self.assertExit(run(KVMPRESS, "ab", "vm-scalability", "--fit", "--kernel", "apt:6.1",
                            "--kernel", "apt:6.12", "--runs", "2", "-o", self.tmp / "out",
                            timeout=RUN_SECONDS), 0)
        mail = run(KVMPRESS, "report", "--mail", "--all", self.tmp / "out").stdout
        self.assertRegex(mail, r"(?s)KERNELS.*6\.1\..*6\.12\..*TAGS.*METRICS.*STDDEV.*\+ is good")
        self.assertLessEqual(max(map(len, mail.splitlines())), 72)
