"""kvmpress as it is installed in each way, and run outside the checkout."""
import json
import os
import re
import shutil
import tempfile
import time
from pathlib import Path

from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, ROOT, UNPRIVILEGED, full_only, run, source_files


def must(*argv, **options):
    done = run(*argv, timeout=RUN_SECONDS, **options)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


def clone(folder):
    """Of the tree as it is now, committed or not."""
    origin = folder / "origin"
    for path in source_files():
        (origin / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, origin / path, follow_symlinks=False)
    for command in ("init -q", "add -A", "-c user.name=test -c user.email=test commit -qm all"):
        must("git", *command.split(), cwd=origin)
    must("git", "clone", "-q", origin.as_uri(), folder / "source")
    shutil.rmtree(origin)
    return folder / "source"


def install(source, prefix):
    must("meson", "setup", "build", "--prefix", prefix, "-Ddebug=false", cwd=source)
    must("meson", "install", "-C", "build", cwd=source)
    shutil.rmtree(source)


def fields(value, path=""):
    """Each field's path, but for those that the kernel or the processor names."""
    if isinstance(value, list):
        return {field for item in value for field in fields(item, path + "[]")}
    if not isinstance(value, dict) or path.endswith(
            ("kvm_parameters", "cpu", "unmeasured", "memcached_stats")):
        return {path}
    return {field for key, item in value.items() for field in fields(item, f"{path}/{key}")}


class Installed(ResultCase):
    """Installed from a clone that is then deleted, and run without root."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="kvmpress-test-")
        cls.addClassCleanup(folder.cleanup)
        cls.home = Path(folder.name)
        install(clone(cls.home), cls.home / "prefix")
        cls.home.chmod(0o777)

    def kvmpress(self, *args, path="/usr/bin:/bin"):
        self.tmp.chmod(0o777)
        return run(self.home / "prefix/bin/kvmpress", *args, cwd=self.tmp, timeout=RUN_SECONDS,
                   env={**os.environ, "HOME": str(self.home), "XDG_CACHE_HOME": "", "PATH": path},
                   **UNPRIVILEGED)

    def test_smoke_passes_from_any_folder_and_records_everything(self):
        self.assertExit(self.kvmpress("image"), 0)
        # The cache is warm now, so a call of apt would be a mistake.
        (self.tmp / "apt-get").symlink_to("/bin/false")
        done = self.kvmpress("run", path=f"{self.tmp}:/usr/bin:/bin")
        self.assertExit(done, 0, "phase read")
        self.assertNotRegex(done.stderr, "[\r\x1b]")
        self.assertRegex(done.stdout, r"ops/sec .*\d  \(emulated\)\n")
        folder = self.tmp / re.search(r"verdict: pass\nresult: (kvmpress-results/\w+)\n$",
                                      done.stdout)[1]
        result = json.loads((folder / "result.json").read_text())
        self.assertSmokePassed(result)
        self.check_machines(result)
        self.check_series(result, folder)
        stored = json.loads((ROOT / "tests/fixtures/format-1/result/result.json").read_text())
        self.assertEqual(fields(stored) - fields(result), set())

    def check_machines(self, result):
        host, guest = result["host"], result["guests"][0]
        self.assertEqual((result["format"], result["label"]), (1, host["kernel"]))
        self.assertEqual([host[key] for key in ("arch", "runs_on", "lru_gen", "thp", "thp_defrag")],
                         ["x86_64", "emulator", "0x0007", "never", "never"])
        for fact in (host["build_id"], host["kernel_image"]["config_sha256"], host["cpu"]["model"],
                     host["nodes"][0]["memory_bytes"], host["clocksource"], host["os"],
                     guest["kernel_image"]["sha256"], guest["qemu"]["version"],
                     guest["memcached"]["version"], guest["kernel"]):
            self.assertTrue(fact)
        self.assertEqual((guest["placement"]["cpus"], guest["placement"]["memory_policy"]),
                         ("0", "bind:0"))
        self.assertEqual(result["phases"][1]["engine"], "io_uring")
        for name in ("cgroup.psi_some_us", "cgroup.pgsteal", "kvm.exits"):
            self.assertGreater(self.value(result, f"read.{name}"), 0)
        # QEMU's own pages are aged too, and the filter leaves them out.
        self.assertLess(self.value(result, "fill.guest.kvm_age_hva"),
                        self.value(result, "fill.host.kvm_age_hva"))
        self.assertNotIn("read.cgroup.pswpin", result["metrics"])
        self.assertIn("read.cgroup.pswpin", result["unmeasured"])

    def check_series(self, result, folder):
        lines = [json.loads(line) for line in (folder / "series.jsonl").read_text().splitlines()]
        for source, name in (("load", "ops"), ("host", "host.pswpin")):
            self.assertEqual(sum(line[name] for line in lines
                                 if (line["step"], line["source"]) == ("read", source)),
                             self.value(result, f"read.{name}"))

    @full_only
    def test_it_builds_itself_for_arm64_and_passes_there(self):
        self.assertExit(self.kvmpress("run", "--arch", "aarch64", "-o", "out"), 0)
        result = self.result()
        self.assertSmokePassed(result)
        self.assertEqual([result["host"]["arch"], result["guests"][0]["arch"]], ["aarch64"] * 2)
        self.assertTrue(result["metrics"]["read.ops_per_sec"]["emulated"])

    def test_doctor_says_that_the_lab_works_without_root(self):
        done = self.kvmpress("doctor")
        self.assertExit(done, 0)
        self.assertIn("kvmpress run           works here", done.stdout)
        self.assertIn("kvmpress run --native  does not work here", done.stdout)

    @full_only
    def test_smoke_passes_ten_times_in_ten(self):
        self.assertExit(self.kvmpress("image"), 0)
        for n in range(10):
            start = time.monotonic()
            self.assertExit(self.kvmpress("run", "-o", str(n)), 0)
            result = json.loads((self.tmp / str(n) / "result.json").read_text())
            self.assertSmokePassed(result)
            print(f"     run {n + 1}: {time.monotonic() - start:.1f} s,"
                  f" {self.value(result, 'read.guest.swap_ins')} swap-ins", flush=True)


class Released(ResultCase):
    def unpacked_release(self):
        source = clone(self.tmp)
        must("meson", "setup", "build", cwd=source)
        must("meson", "dist", "-C", "build", "--no-tests", cwd=source)
        must("tar", "-xf", *source.glob("build/meson-dist/*.tar.xz"), cwd=self.tmp)
        shutil.rmtree(source)
        return next(self.tmp.glob("kvmpress-*"))

    def assertWorks(self, prefix):
        must(prefix / "bin/kvmpress", "run", "-o", self.tmp / "out", cwd="/")
        self.assertSmokePassed(self.result())
        for part in ("man/man1/kvmpress-run.1*", "bash-completion/completions/kvmpress-load",
                     "doc/kvmpress/docs/commands.md"):
            self.assertTrue(list(prefix.glob(f"share/{part}")), part)

    @full_only
    def test_the_release_archive(self):
        install(self.unpacked_release(), self.tmp / "my prefix")
        self.assertWorks(self.tmp / "my prefix")

    @full_only
    def test_the_debian_package(self):
        source = self.unpacked_release()
        must("dpkg-buildpackage", "--build=binary", "--no-sign", cwd=source)
        shutil.rmtree(source)
        must("dpkg-deb", "--extract", *self.tmp.glob("kvmpress_*.deb"), self.tmp / "root")
        self.assertWorks(self.tmp / "root/usr")

    @full_only
    def test_without_apt_it_runs_the_kernel_that_it_is_given(self):
        kernel = re.search(r"lab-kernel (.*)", must(PLAIN / "kvmpress", "image"))[1]
        tools = self.folder()
        for path in Path("/usr/bin").iterdir():
            if not path.name.startswith(("apt", "dpkg")):
                (tools / path.name).symlink_to(path)
        env = {"PATH": str(tools), "XDG_CACHE_HOME": str(self.tmp / "cache")}
        self.assertExit(run(*self.command(), env=env), 2, "needs apt", "give a kernel's file")
        must(*self.command("--kernel", kernel, "--set", f"guest.kernel={kernel}"), env=env)
        self.assertSmokePassed(self.result())
