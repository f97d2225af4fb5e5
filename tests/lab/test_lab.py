"""kvmpress run as users start it, from outside the lab."""
import mmap
import os
import pty
import re
import select
import signal
import time
from pathlib import Path

from cli.server import FILL, LOAD, Memcached
from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run, wait_for

PAGE = 4096
READ = "-t1 -c1 --key-minimum 1 --key-maximum 1400 --ratio 0:1 --verify"


def children(pid):
    return [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def flip_a_bit_in_values(stored):
    """Parts of libraries look random too, so a page must hold a piece of a real value."""
    pieces = {value[at:at + 8] for value in stored for at in range(0, len(value) - 8, 256)}

    def edit(page):
        for at in range(PAGE // 2, PAGE // 2 + 256):
            if page[at:at + 8] in pieces:
                return page[:at] + bytes([page[at] ^ 1]) + page[at + 1:]
    return edit


def rename_keys(page):
    return page.replace(b"memtier-1", b"memtiex-1")


class Lab(ResultCase):
    def until_logged(self, launcher, text, file):
        """Returns the lab's QEMU."""
        def logged():
            self.assertIsNone(launcher.poll(), "the run ended early")
            return (path := self.tmp / "out" / file).exists() and text in path.read_text()

        wait_for(lambda: logged() and children(launcher.pid), text, RUN_SECONDS)
        return children(launcher.pid)[0]

    def damage_swap(self, edit):
        """The lab stands still meanwhile. Its swap disk has no name, but QEMU holds it open."""
        launcher = self.start(*self.command())
        qemu = self.until_logged(launcher, "phase read", "progress.log")
        os.kill(qemu, signal.SIGSTOP)
        try:
            with open(f"/proc/{qemu}/fd/6", "r+b") as file, mmap.mmap(file.fileno(), 0) as disk:
                for at in range(PAGE, len(disk), PAGE):
                    page = disk[at:at + PAGE]
                    if page != bytes(PAGE):
                        disk[at:at + PAGE] = edit(page) or page
        finally:
            os.kill(qemu, signal.SIGCONT)
        self.assertExit(self.finish(launcher, RUN_SECONDS), 1)
        return self.result()

    @full_only
    def test_values_damaged_in_swap_fail_and_name_a_key(self):
        server = Memcached(self, "-m", "128")
        run(LOAD, *server.flags, *f"{READ} {FILL} -d 32000".split(), check=True)
        result = self.damage_swap(flip_a_bit_in_values(
            server.get(f"memtier-{id}") for id in range(1, 1401)))
        self.assertVerdict(result, "fail", r"corrupt; the first is key memtier-\d+: offset \d+")
        self.assertGreater(self.value(result, "read.corrupt"), 0)

    @full_only
    def test_keys_lost_in_swap_fail_though_they_show_only_as_misses(self):
        result = self.damage_swap(rename_keys)
        self.assertVerdict(result, "fail",
                           r"gets of stored keys missed, such as memtier-1\d*; the 0")
        self.assertEqual(self.value(result, "read.corrupt"), 0)

    @full_only
    def test_ctrl_c_on_a_terminal(self):
        pid, terminal = pty.fork()
        if not pid:
            argv = [str(word) for word in
                    self.command("--set", f"phase.read.load={READ} --test-time 600")]
            os.execve(argv[0], argv, {**os.environ, "TERM": "xterm"})
        self.addCleanup(os.close, terminal)
        screen, qemu, deadline = "", None, time.monotonic() + RUN_SECONDS
        bar = r"\rphase read \[[#.]{20}\] \d+%, \d+ ops/s \(emulated\), \w+ left\x1b\[K"
        while select.select([terminal], [], [], max(deadline - time.monotonic(), 0))[0]:
            try:
                screen += os.read(terminal, 65536).decode()
            except OSError:
                break
            if not qemu and re.search(bar, screen):
                qemu = children(pid)[0]
                os.write(terminal, b"\x03")
        else:
            os.kill(pid, signal.SIGKILL)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), 130, screen)
        self.assertFalse(is_running(qemu))
        self.assertIn("Phase read did not run to its end", screen)
        self.assertVerdict(self.result(), "interrupted")
        self.assertKeptBothPhases(self.result())

    @full_only
    def test_under_nohup_it_outlives_its_terminal(self):
        pid, terminal = pty.fork()
        if not pid:
            os.chdir(self.tmp)
            os.execvp("nohup", ["nohup", *map(str, self.command())])
        log = self.tmp / "out/progress.log"
        wait_for(lambda: log.exists() and "phase fill" in log.read_text(), "the fill", RUN_SECONDS)
        os.close(terminal)
        self.assertEqual(os.waitpid(pid, 0)[1], 0)
        self.assertSmokePassed(self.result())

    def test_a_killed_launcher_takes_the_lab_with_it(self):
        launcher = self.start(*self.command())
        qemu = self.until_logged(launcher, "booting guest 0", "progress.log")
        launcher.kill()
        wait_for(lambda: not is_running(qemu), "QEMU to die")
        self.assertVerdict(self.result(), "interrupted", "had not ended")

    @full_only
    def test_the_labs_clock_is_right_from_the_start(self):
        """KVM tolerates 250 parts in a million between the first rate and the refined one."""
        script = "for _ in $(seq 30); do dmesg | grep -q Refined || sleep 1; done; dmesg"
        log = run(PLAIN / "kvmpress", "shell", "--", "sh", "-c", script, cwd=self.tmp,
                  timeout=RUN_SECONDS).stdout
        first = float(re.findall(r"tsc: Detected ([\d.]+) MHz", log)[-1])
        self.assertIn(f"tsc_early_khz={first * 1000:.0f} ", log.replace("\n", " "))
        refined = float(re.search(r"Refined TSC clocksource calibration: ([\d.]+)", log)[1])
        self.assertAlmostEqual(first / refined, 1, delta=125e-6)

    def test_a_lab_that_panics_while_booting(self):
        done = run(*self.command("--set", "lab.append=rdinit=/none"), timeout=RUN_SECONDS)
        self.assertExit(done, 1, "the lab crashed while booting: Kernel panic")
        self.assertIn("The last console lines of the lab", done.stdout)

    @full_only
    def test_a_damaged_kernel_gives_its_decompressors_words(self):
        images = run(PLAIN / "kvmpress", "image", timeout=RUN_SECONDS).stdout
        whole = Path(re.search(r"lab-kernel (.*)", images)[1])
        image = bytearray(whole.read_bytes())
        image[len(image) // 2:len(image) // 2 + 16384] = bytes(16384)
        (self.tmp / "boot").mkdir()
        (self.tmp / "boot" / whole.name).write_bytes(image)
        for name in ("lib", "usr"):
            (self.tmp / name).symlink_to(whole.parent.parent / name)
        done = run(*self.command("--kernel", self.tmp / "boot" / whole.name), timeout=RUN_SECONDS)
        self.assertExit(done, 5, "could not decompress itself: ", "corrupt")

    def test_a_kernel_that_lacks_something_is_a_skip(self):
        done = run(*self.command("--set", "lab.append=cgroup_disable=memory"), timeout=RUN_SECONDS)
        self.assertExit(done, 4, "no memory controller")
        self.assertVerdict(self.result(), "skip")

    @full_only
    def test_a_host_that_panics_in_mid_run(self):
        done = run(*self.command("--set", "lab.append=sysctl.vm.panic_on_oom=2", "--set",
                                 "pressure.knob=memory.max", "--set", "pressure.limit=256K",
                                 "--set", "host.tuning=keep"), timeout=RUN_SECONDS)
        self.assertExit(done, 1, "the lab crashed: Kernel panic")
        self.assertEqual(self.result()["guests"][0]["placement"]["node"], 0)

    @full_only
    def test_a_qemu_that_is_ended_from_outside_is_an_error(self):
        for number, cause in ((signal.SIGKILL, "killed by SIGKILL"), (signal.SIGTERM, "to quit")):
            self.tmp = self.folder()
            launcher = self.start(*self.command())
            os.kill(self.until_logged(launcher, "booting guest 0", "progress.log"), number)
            self.assertExit(self.finish(launcher, RUN_SECONDS), 5, cause)

    @full_only
    def test_a_lab_that_hangs(self):
        launcher = self.start(*self.command("--set", "lab.timeout=30"))
        qemu = self.until_logged(launcher, "phase read", "progress.log")
        os.kill(qemu, signal.SIGSTOP)
        self.assertExit(self.finish(launcher, RUN_SECONDS), 1, "the lab hangs")
        self.assertFalse(is_running(qemu))
        self.assertEqual(self.value(self.result(), "fill.ops"), 1400)

    @full_only
    def test_with_two_cpus_a_boot_that_stands_still_is_repeated_with_a_warning(self):
        launcher = self.start(*self.command("--set=lab.cpus=2", "--set=lab.timeout=45"))
        qemu = self.until_logged(launcher, "booting the lab", "progress.log")
        os.kill(qemu, signal.SIGSTOP)
        self.assertExit(self.finish(launcher, RUN_SECONDS), 0, "trying once more")
        self.assertFalse(is_running(qemu))
        self.assertSmokePassed(self.result())
        self.assertIn("first boot timed out", "".join(self.result()["warnings"]))

    @full_only
    def test_a_lab_that_never_boots_fails(self):
        for cpus in (1, 2):
            done = run(PLAIN / "kvmpress", "run", "-o", self.tmp / str(cpus),
                       f"--set=lab.cpus={cpus}", "--set=lab.timeout=1", timeout=RUN_SECONDS)
            self.assertExit(done, 1, "the lab did not boot within 1s")
            self.assertEqual(done.stderr.count("trying once more"), cpus - 1)

    @full_only
    def test_a_guest_keeps_its_registers_on_a_cpu_without_avx_or_protection_keys(self):
        self.assertSmokePassed(self.passing(
            "--set=lab.cpu=max,la57=off,erms=off,fsrm=off,pku=off,pks=off,"
            "avx=off,avx2=off,xsaveopt=off"))

    @full_only
    def test_no_pressure_is_invalid(self):
        self.assertExit(run(*self.command("--set", "pressure.overcommit=0.05"),
                            timeout=RUN_SECONDS), 3, "verdict: invalid")

    @full_only
    def test_it_outlives_timer_interrupts_that_the_emulator_loses(self):
        self.assertExit(run(PLAIN / "kvmpress", "shell", "--copy-in", PLAIN / "tests/exit-storm",
                            "--", "./exit-storm", cwd=self.tmp, timeout=RUN_SECONDS), 0)
