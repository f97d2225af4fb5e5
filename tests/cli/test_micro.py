"""kvmpress-micro on its own. The work is counted in the optimised build."""
import ctypes
import json
import mmap
import os
import re
import resource
import signal
import socket

from support import PLAIN, SANITIZED, Case, run, wait_for

PR_SET_THP_DISABLE = 41


def without_huge_pages():
    assert not ctypes.CDLL(None).prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0)


def ignoring_sigchld():
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)


def blocking_sigchld():
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])


class Micro(Case):
    def setUp(self):
        # /tmp may be tmpfs, where truncate has nothing to drop.
        self.tmp = self.folder(PLAIN)
        self.env = {**os.environ, "TMPDIR": str(self.tmp)}

    def micro(self, args, build=SANITIZED, **options):
        done = run(build / "kvmpress-micro", *args.split(), env=self.env, timeout=300, **options)
        self.assertEqual(list(self.tmp.iterdir()), [])
        return done

    def values(self, args, build=PLAIN, **options):
        done = self.micro(f"--json {args}", build, **options)
        self.assertExit(done, 0)
        self.output = json.loads(done.stdout)
        for metric in self.output["metrics"].values():
            self.assertEqual(set(metric), {"value", "unit", "better"})
        return {name: metric["value"] for name, metric in self.output["metrics"].items()}

    def test_anon_faults_in_every_page_of_every_round(self):
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        values = self.values("anon-wx-rand-mt --size 128M --unit 32M --threads 2",
                             preexec_fn=without_huge_pages)
        counted = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt - before
        self.assertEqual((values["rounds"], values["ops"]), (4, (128 << 20) // 8))
        self.assertGreaterEqual(values["faults"], (64 << 20) // mmap.PAGESIZE)
        self.assertGreaterEqual(counted, values["faults"])

    def test_truncate_drops_every_page_that_it_read(self):
        values = self.values("truncate --size 64M --unit 32M --threads 4")
        self.assertEqual((values["rounds"], values["pages"]), (2, (64 << 20) // mmap.PAGESIZE))
        self.assertAlmostEqual(values["throughput"] * values["seconds"], 64 << 10, delta=1)

    def test_the_chase_covers_its_region(self):
        values = self.values("chase --size 3M --threads 2 --runtime 1")
        self.assertIn((3 << 20) / values["cycle"], (64, 128))
        self.assertGreater(values["ops"], 0)

    def test_os_measures_43_columns(self):
        values = self.values("os --size 2M --tries 1")
        self.assertEqual(len(values) + len(self.output["unmeasured"]), 43)
        for reason in self.output["unmeasured"].values():
            self.assertIn("lost in the noise", reason)
        self.assertGreater(min(values.values()), 0)
        self.assertEqual(self.output["metrics"]["bw_read_2m"]["better"], "higher")

    def test_os_prints_six_tables_or_a_chosen_few(self):
        done = self.micro("os --size 1M --tries 1")
        self.assertExit(done, 0)
        self.assertEqual(len(re.findall(r", in (us|ns|MB/s)\n", done.stdout)), 6)
        self.assertEqual(list(self.values("os --size 1M --tries 1 --only NULL_CALL,memory")),
                         ["null_call", "mem_l1_16k", "mem_l2_192k", "mem_main_1m"])

    def test_the_other_workloads_are_clean_under_the_sanitizers(self):
        for args in ("anon_wx_rand_mt", "truncate", "chase --runtime 1"):
            self.assertIn("seconds", self.values(f"{args} --size 1M --threads 3", SANITIZED))

    def test_a_program_gives_its_own_metrics_or_its_cause(self):
        own = '{"metrics":{"score":{"value":7,"unit":"points","better":"higher"}}}'
        self.assertEqual(self.values(f"exec -- echo {own}", SANITIZED)["score"], 7)
        self.assertExit(self.micro("exec -- false"), 1, "false exited with code 1")
        self.assertExit(self.micro("exec --runtime 1 -- sleep 600"), 1, "has not ended after 1s")

    def test_a_metric_without_a_value_is_not_shown_as_0(self):
        done = self.micro('exec -- echo {"metrics":{"score":{"unit":"points"}}}')
        self.assertExit(done, 0)
        self.assertIn("score is not measured", done.stdout)

    def test_a_program_that_exits_with_4_is_skipped(self):
        argv = [SANITIZED / "kvmpress-micro", "exec", "--", "sh", "-c", "exit 4"]
        self.assertExit(run(*argv), 4, "sh skipped its test")
        process = self.start(*argv, env={**self.env, "KVMPRESS_REPORT_FD": "1"})
        for report in map(json.loads, process.stdout):
            if report["type"] == "start":
                process.send_signal(signal.SIGUSR2)
        self.assertEqual((report["type"], report["error"]["status"]), ("totals", 4))
        self.assertIn("skipped", report["error"]["text"])
        self.assertEqual(process.wait(), 4)

    def test_it_may_inherit_an_ignored_or_blocked_sigchld(self):
        for setup in (ignoring_sigchld, blocking_sigchld):
            with self.subTest(setup.__name__):
                self.assertExit(self.micro("exec --runtime 20 -- false", preexec_fn=setup), 1,
                                "false exited with code 1")
                self.assertIn("fork", self.values("os --tries 1 --only fork", preexec_fn=setup))

    def test_kvmpress_init_may_inherit_an_ignored_sigchld(self):
        ours, its = socket.socketpair()
        with ours, its, ours.makefile() as lines:
            self.start("bash", "-c", 'trap "" CHLD; exec "$0" --on-host 3<&0',
                       SANITIZED / "kvmpress-init", stdin=its)
            ours.settimeout(60)
            ours.sendall(b'{"type":"start","job":"j","argv":["true"]}\n')
            # A heartbeat comes every second.
            self.assertIn("exit", (json.loads(next(lines))["type"] for _ in range(20)))

    def test_its_files_are_gone_however_it_ends(self):
        for number, code in ((signal.SIGINT, 130), (signal.SIGKILL, -9)):
            process = self.start(PLAIN / "kvmpress-micro", "truncate", "--size", "1T", "--unit",
                                 "16M", env=self.env)
            wait_for(lambda: list(self.tmp.glob("*/0")), "a file")
            process.send_signal(number)
            self.assertExit(self.finish(process), code)
            wait_for(lambda: not list(self.tmp.iterdir()), "the folder to go")

    def test_bad_input_is_refused(self):
        cases = {"": "name a workload", "sort": "unknown workload", "os --threads 2": "takes no",
                 "chase --size 900T": "there is room for", "truncate --size 900T": "--unit",
                 "anon-wx-rand-mt --size 900T": "lower --size", "os --size 400T": "there is room",
                 "chase --size 64": "needs a unit", "os --only nul": "the columns are null_call",
                 "truncate --size 1M --folder /dev/shm": "tmpfs",
                 "os --folder /none": "give --folder"}
        for args, complaint in cases.items():
            with self.subTest(args):
                done = self.micro(args)
                self.assertExit(done, 2, complaint)
                self.assertEqual(done.stdout, "")
