"""The launcher, as far as it goes without a VM."""
import gzip
import json
import os
import re
import shutil
import struct
import subprocess

from cli.server import Memcached, LoadCase
from support import ROOT, SANITIZED, UNPRIVILEGED, run

SMOKE = (ROOT / "host-scripts/scenarios/smoke.ini").read_text()


class Launcher(LoadCase):
    def setUp(self):
        super().setUp()
        self.cache = self.folder()

    def kvmpress(self, *args):
        return run(SANITIZED / "kvmpress", *args, cwd=self.tmp,
                   env={**os.environ, "XDG_CACHE_HOME": str(self.cache)})

    def assertRefused(self, args, *complaints, command="run"):
        before = sorted(self.tmp.rglob("*"))
        done = self.kvmpress(command, *args)
        self.assertExit(done, 2, *complaints)
        self.assertEqual(done.stdout, "")
        self.assertEqual(sorted(self.tmp.rglob("*")), before)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_a_file_that_is_no_kernel(self):
        header = bytearray(4096)
        struct.pack_into("<BxxI", header, 0x1f1, 4, 1 << 16)
        header[0x202:0x206] = b"HdrS"
        (self.tmp / "short").write_bytes(header)
        (self.tmp / "text").write_text("no kernel")
        (self.tmp / "empty").touch()
        os.mkfifo(self.tmp / "fifo")
        cases = {"text": "no x86_64 kernel image", "empty": "no x86_64 kernel image",
                 "fifo": "no x86_64 kernel image", "/bin/sh": "for a vmlinux",
                 "short": "cut short", "missing": "No such file",
                 ".": "has no arch/x86/boot/bzImage",
                 "apt:six": "a version is two numbers"}
        for name, complaint in cases.items():
            with self.subTest(name):
                self.assertRefused(["--kernel", name], f"--kernel: {name}: ", complaint)
                self.assertRefused(["--set", f"guest.kernel={name}"], "guest.kernel", complaint)

    def test_an_arm64_kernel_is_unpacked_and_checked(self):
        def zboot(method, payload):
            return struct.pack("<4s4sII8x40s", b"MZ", b"zimg", 64, len(payload), method) + payload

        image = struct.pack("<56x4sI4s2xH12xH2x16xII16x", b"ARM\x64", 64, b"PE", 1, 0, 512, 512)
        image = (image + b"Linux version 6.12.0 (").ljust(1024)
        zstd = subprocess.run("zstd", input=image, capture_output=True, check=True).stdout
        for content, complaint in (
                (image, None), (gzip.compress(image), None), (zboot(b"zstd22", zstd), None),
                (zboot(b"gzip", gzip.compress(image)) + b"more", None),
                (image[:64], "cut short"), (image[:1000], "cut short"),
                (gzip.compress(b"text"), "no aarch64 kernel"),
                (gzip.compress(image)[:50], "damaged"),
                (zboot(b"zstd22", zstd[:-9]), "damaged"), (zboot(b"lz4", b"x"), '"lz4"')):
            with self.subTest(content[:30], complaint=complaint):
                (self.tmp / "image").write_bytes(content)
                done = self.kvmpress(*"run --arch aarch64 --kernel image --dry-run".split())
                self.assertExit(done, *(2, complaint) if complaint else [0])

    def plan(self, *settings):
        done = self.kvmpress("run", "--dry-run", *(f"--set={it}" for it in settings))
        self.assertExit(done, 0)
        return done

    def test_a_key_that_is_set_twice_loses_nothing_in_silence(self):
        done = self.plan("lab.append=A", "Lab.Append=B", "lab.cpus=2", "lab.cpus=2")
        self.assertIn(" A B", done.stdout)
        self.assertEqual(done.stderr, "")
        done = self.plan("lab.cpus=2", "lab.cpus=4")
        self.assertIn("4 CPUs", done.stdout)
        self.assertIn("lab.cpus=4 replaces an earlier --set", done.stderr)

    def test_memcached_reads_its_flags_as_the_plan_does(self):
        for flags, size in (("-I 1g", 1 << 30), ("--max-item-size=2MiB", 2 << 20),
                            ("-I512k", 512 << 10), ("-I 4m -I 1m", 1 << 20)):
            with self.subTest(flags):
                line = re.search(r"\$ memcached (.*)", self.plan(f"memcached.args={flags}").stdout)
                words = re.sub(r"-[us] \S+", "", line[1]).split()
                self.assertEqual(Memcached(self, *words).stats("settings")["item_size_max"], size)
        for flags, complaint in {"-vI2m": "a word of its own", "--max-item=2m": "in full",
                                 "--mem 9": "in full", "-I 2g": "1G",
                                 "-I 64m -m 100": "twice"}.items():
            self.assertRefused([f"--set=memcached.args={flags}"], complaint)

    def test_an_unknown_key(self):
        (self.tmp / "my.ini").write_text(SMOKE.replace("vcpus", "vcpu"))
        line = SMOKE.splitlines().index("vcpus = 1") + 1
        self.assertRefused(["my.ini"], f"my.ini:{line}: unknown key guest.vcpu", "guest.vcpus")
        self.assertRefused(["--set", "pressure.overcomit=3"], "the nearest is pressure.overcommit")

    def test_a_contradictory_size(self):
        self.assertRefused(["--set", "guest.memory=64M"], "guest.memory: 64M cannot hold",
                           "try --set guest.memory=")
        self.assertRefused(["--set", "lab.memory=300M"], "cannot hold a guest of 256M")
        self.assertRefused(["--set", "host.swap_size=16M"], "16M is too small")
        self.assertRefused(["--set", "pressure.limit=9M", "--set", "pressure.overcommit=3"],
                           "contradicts")

    def test_bad_arguments(self):
        (self.tmp / "utf16.ini").write_text(SMOKE, encoding="utf-16")
        cases = {"nosuch": "kvmpress list", "utf16.ini": "save it as UTF-8",
                 "/dev/zero": "up to 1M",
                 "--bogus": "unknown flag --bogus", "-o": "needs a value", "a b": "one argument",
                 "--native --kernel apt:6.1": "excludes", "--arch sparc": "not supported",
                 "--label a --label b": "twice", "-o .": "not empty", "-o utf16.ini": "Not a dir"}
        for args, complaint in cases.items():
            with self.subTest(args):
                self.assertRefused(args.split(), complaint)
        self.assertExit(self.kvmpress("frobnicate"), 2, "unknown command")
        self.assertExit(self.kvmpress("list", "--native"), 2, "list takes no --native")

    def test_a_dry_run_prints_the_plan_and_touches_nothing(self):
        done = self.kvmpress("run", "--dry-run", "--set", "pressure.overcommit=4",
                             "--set", "guest.vcpus=2", "--kernel", "apt:6.1")
        self.assertExit(done, 0)
        for part in ("kernel apt:6.1\n", "swap        /dev/vda", "memory.high = 11.9M",
                     "-accel kvm -cpu host -bios qboot.rom -M mem-merge=off -smp 2 -m 256M",
                     "$ memcached -u root -t 2", "--stored-keys=1-1400",
                     "warning     2 vCPUs will share"):
            self.assertIn(part, done.stdout)
        self.assertEqual(list(self.tmp.iterdir()) + list(self.cache.iterdir()), [])
        self.assertNotIn("-accel tcg", self.kvmpress("run", "--native", "--dry-run").stdout)

    def test_own_files_and_bundles_that_cannot_be_used(self):
        (self.tmp / "empty").touch()
        cases = {"--set guest.disk=none": "cannot read none", "--set guest.disk=empty": "no disk",
                 "--set host.qemu=./empty": "no program", "--set host.qemu=/bin": "no program",
                 "--image none": "No such file", "--image .": "no bundle",
                 "--image /dev/zero": "no bundle", "--duration soon": "--duration",
                 "--arch aarch64 --kernel /bin/sh": "no aarch64 kernel",
                 "--arch ppc64le --kernel /bin/sh": "no ppc64le kernel",
                 "--arch ppc64le --set lab.nodes=2": "lab.cpus=2",
                 "--set guest.pin=vcpu": "other threads need one"}
        for args, complaint in cases.items():
            with self.subTest(args):
                self.assertRefused(args.split(), complaint)
        self.assertExit(self.kvmpress("run", "--image", "empty"), 2, "no bundle")
        self.assertExit(self.kvmpress("image", "--export", "empty"), 2, "exists already")

    def test_bad_keys_for_aging_probes_and_the_lab(self):
        cases = {"aging.driver=idle": "try lru_gen, memory.reclaim, damon, page_idle, auto",
                 "aging.interval=0.1ms": "out of range", "aging.interval=often": "not a time",
                 "probe.require=a;b": "not a function", "probe.mmu_lock=2": "try y or n",
                 "probe.command=nosuch record": "nosuch is no program",
                 "scenario.judge=reed.ops": "no metric of any phase",
                 "lab.append=quiet npt=0": "write kvm_amd.npt=0"}
        for setting, complaint in cases.items():
            with self.subTest(setting):
                self.assertRefused(["--set", setting], complaint)
        self.assertRefused(["--arch", "ppc64le", "--set", "lab.accel=kvm"], "KVM cannot run a lab")

    def test_the_lab_keys_reach_qemu(self):
        for settings, part in ((["lab.cpu=EPYC"], "-accel tcg -cpu EPYC -smp"),
                               (["lab.accel=kvm"], "q35 -accel kvm -cpu host -smp"),
                               (["aging.driver=DAMON", "aging.interval=0"], "damon, flat out")):
            self.assertIn(part, self.kvmpress("run", "--dry-run",
                                              *(f"--set={line}" for line in settings)).stdout)

    def test_stress_checks_its_arguments(self):
        cases = {"--only hot": "there are young-and-old", "smoke": "one argument too many",
                 "--set guest.count=2": "the checks set this", "--duration x": "--duration"}
        for args, complaint in cases.items():
            with self.subTest(args):
                self.assertRefused(args.split(), complaint, command="stress")
        plan = self.kvmpress("stress", "--dry-run", "--only", "kernel-log-clean,data-survives")
        self.assertRegex(plan.stdout, r"(?s)^lab +2 CPUs.*check +data-survives\ncheck +kernel-log")

    def test_a_bundle_that_does_not_suit_the_run(self):
        manifest = {"messages": 0, "arch": "aarch64", "guest": {"name": "apt:6.1"}}
        (self.tmp / "bundle.json").write_text(json.dumps(manifest))
        self.assertRefused(["--image", "."], "from another kvmpress")
        version = re.search(r"MESSAGE_VERSION (\d+)", (ROOT / "common/message.h").read_text())[1]
        (self.tmp / "bundle.json").write_text(json.dumps({**manifest, "messages": int(version)}))
        cases = {"--arch ppc64le": "it is for aarch64", "--kernel apt:6.1": "ready-made",
                 "--set guest.kernel=apt:6.12": "ready-made", "": "no image for the guest"}
        for args, complaint in cases.items():
            with self.subTest(args):
                self.assertRefused(["--image", ".", *args.split()], complaint)

    def test_the_published_plan_is_printed_anywhere_and_runs_only_where_it_fits(self):
        for where in ([], ["--native"]):
            done = self.kvmpress("run", "power9-memcached", "--dry-run", *where)
            self.assertExit(done, 0)
            for part in ("the published host's, as stored", "footprint   257G",
                         "an overcommit of 1.02", "1.5% of gets to miss", "17G is needed",
                         "11040000000 requests"):
                self.assertIn(part, done.stdout)
            self.assertExit(self.kvmpress("run", "power9-memcached", *where), 4, "--fit")
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_the_footprint_is_that_of_a_real_memcached(self):
        for keys, sizes in ((50000, "-d 100"), (20000, "-d 2000"), (2000, "-d 32000"),
                            (100, "-d 700000"), (40000, "--data-size-range 1000-3000")):
            with self.subTest(sizes):
                flags = (f"-t1 -c1 --ratio 1:0 --key-pattern P:P -n allkeys --key-minimum 1"
                         f" --key-maximum {keys} {sizes}")
                plan = self.kvmpress("run", "--dry-run", "--set", f"phase.fill.load={flags}").stdout
                server = Memcached(self, "-m", "1000")
                self.load(server, flags + " --pipeline 32")
                real = server.stats("slabs")["total_malloced"] + server.stats()["hash_bytes"]
                planned = float(re.search(r"footprint +([\d.]+)M", plan)[1]) * 2**20
                self.assertAlmostEqual(planned, real, delta=0.05 * real)

    def test_every_listed_scenario_has_a_plan(self):
        names = [line.split()[0] for line in self.kvmpress("list").stdout.splitlines()]
        self.assertEqual(names, sorted(path.stem for path in
                                       (ROOT / "host-scripts/scenarios").glob("*.ini")))
        for name in names:
            self.assertExit(self.kvmpress("run", name, "--dry-run"), 0)

    def test_native_without_root_is_a_skip(self):
        self.tmp.chmod(0o777)
        shutil.copy(SANITIZED / "kvmpress", self.tmp)
        (self.tmp / "s.ini").write_text(SMOKE)
        done = run("./kvmpress", "run", "./s.ini", "--native", "-o", "out", "--label", "mine",
                   cwd=self.tmp, **UNPRIVILEGED)
        self.assertExit(done, 4, "--native needs root", "sudo kvmpress run --native")
        result = json.loads((self.tmp / "out/result.json").read_text())
        self.assertEqual((result["verdict"], result["label"], result["metrics"]),
                         ("skip", "mine", {}))
        done = run("./kvmpress", "stress", "--native", cwd=self.tmp, **UNPRIVILEGED)
        self.assertExit(done, 4)
        skips = re.findall(r"\nok \d+ \S+ # SKIP --native needs root", done.stdout)
        self.assertIn(f"\n1..{len(skips)}\n", done.stdout)
        self.assertIn(" kernel-log-clean ", skips[-1])

    def test_doctors_report_has_the_findings_even_where_nothing_works(self):
        def report(code, *args):
            done = run(SANITIZED / "kvmpress", "doctor", "--report", *args, cwd=self.tmp,
                       env={**os.environ, "PATH": str(self.tmp), "XDG_CACHE_HOME": "/proc/none"})
            self.assertExit(done, code)
            return json.loads((self.tmp / "kvmpress-report.json").read_text())

        (self.tmp / "gzip").symlink_to(shutil.which("gzip"))
        written = report(4)
        self.assertIn("qemu-system-x86_64", written["findings"]["QEMU"])
        self.assertIsNone(written["programs"]["memcached"])
        self.assertEqual(written["host"]["kernel"], os.uname().release)
        self.assertIn("Node 0, zone", written["files"]["/proc/zoneinfo"])
        self.assertIn("$ memcached", written["plan"])
        self.assertEqual([line[:50] for line in written["config"]
                          if not re.fullmatch(r"CONFIG_\w+=.*", line)], [])
        self.assertIn("node 77", report(2, "--set=guest.nodes=77")["plan_error"])

    def test_doctor_names_what_is_missing_and_its_fix(self):
        done = run(SANITIZED / "kvmpress", "doctor",
                   env={**os.environ, "PATH": str(self.tmp), "XDG_CACHE_HOME": "/proc/none"})
        self.assertExit(done, 4)
        for part in ("MISSING  QEMU", "fix: sudo apt-get install qemu-system-x86",
                     "fix: sudo apt-get install memcached", "fix: set XDG_CACHE_HOME",
                     "KVM boots a guest: not tried", "kvmpress run           does not work here"):
            self.assertIn(part, done.stdout)
