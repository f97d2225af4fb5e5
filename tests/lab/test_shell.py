# SPDX-License-Identifier: MIT
"""kvmpress shell, --gdb, --trace and perf, on Debian's kernel."""
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios

from lab.debugger import debug
from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, full_only, run

KVMPRESS = PLAIN / "kvmpress"


class Shell(ResultCase):
    def test_a_command_gets_its_input_and_files_and_gives_back_its_own(self):
        data = os.urandom(200000)
        (self.tmp / "my folder").mkdir()
        (self.tmp / "my folder/data").write_bytes(data)
        script = ("cat; cp 'my folder/data' /out; cat /sys/kernel/mm/lru_gen/enabled >&2;"
                  " kvmpress list >/out/list; exit 42")
        done = subprocess.run([KVMPRESS, "shell", "-o", self.tmp / "out", "--set=host.lru_gen=1",
                               "--copy-in", self.tmp / "my folder", "--", "sh", "-c", script],
                              input=data, capture_output=True, timeout=RUN_SECONDS)
        self.assertExit(done, 42, b"0x0001\n")
        self.assertTrue(done.stdout == data == (self.tmp / "out/out/data").read_bytes())
        self.assertIn("smoke", (self.tmp / "out/out/list").read_text())

    def test_a_reader_that_stops_early_loses_no_file_and_a_splat_beats_the_exit_code(self):
        """A taint that comes during a run counts as a splat. 512 is that of a WARN."""
        script = "echo x >/out/log; yes; echo $? >/out/code; echo 512 >/proc/sys/kernel/tainted"
        shell = self.start(KVMPRESS, "shell", "-o", self.tmp / "out", "--", "sh", "-c", script)
        self.assertEqual(shell.stdout.readline(), "y\n")
        shell.stdout.close()
        self.assertIn("verdict: fail", shell.stderr.read())
        self.assertEqual(shell.wait(RUN_SECONDS), 1)
        self.assertEqual([(self.tmp / "out/out" / name).read_text() for name in ("log", "code")],
                         ["x\n", "141\n"])
        self.assertEqual(self.result()["exit_code"], 0)

    def expect(self, typed, pattern):
        os.write(self.terminal, typed.encode())
        seen = ""
        while not re.search(pattern, seen):
            self.assertTrue(select.select([self.terminal], [], [], 300)[0], seen)
            seen += os.read(self.terminal, 4096).decode(errors="replace")

    def open_shell(self):
        self.terminal, self.line = pty.openpty()
        for end in (self.terminal, self.line):
            self.addCleanup(os.close, end)
        fcntl.ioctl(self.line, termios.TIOCSWINSZ, struct.pack("4H", 31, 97, 0, 0))
        self.before = termios.tcgetattr(self.line)
        shell = self.start(KVMPRESS, "shell", stdin=self.line, stdout=self.line, stderr=self.line,
                           cwd=self.tmp)
        self.expect("", "lab:/in# ")
        return shell

    def test_a_terminal_has_job_control_and_its_size_and_is_put_back(self):
        shell = self.open_shell()
        self.expect("stty size\r", r"31 97(?s:.*)# ")
        self.expect("sh -c 'echo $((6 * 7)); exec cat'\r", "42")
        self.expect("\x1a", r"Stopped(?s:.*)# ")
        self.expect("fg\r", "cat")
        self.expect("ping\r", r"ping\s+ping")
        self.expect("\x03", "# ")
        os.write(self.terminal, b"exit 7\r")
        self.assertEqual(shell.wait(RUN_SECONDS), 7)
        self.assertEqual((termios.tcgetattr(self.line), os.listdir(self.tmp)), (self.before, []))

    @full_only
    def test_the_scenario_runs_in_the_shell_and_the_escape_leaves(self):
        shell = self.open_shell()
        self.expect("run-scenario\r", "verdict: pass")
        self.expect("\x1d", "interrupted")
        self.assertEqual((shell.wait(RUN_SECONDS), termios.tcgetattr(self.line)),
                         (130, self.before))


class Debugging(ResultCase):
    @full_only
    def test_the_lab_waits_for_gdb_and_a_check_is_traced(self):
        said, done = debug(self, ["stress", "--only=eviction", "-o", self.tmp / "out",
                                  "--trace=kvm:kvm_unmap_hva_range,kvm_unmap_gfn_range"],
                           "print/x $pc")
        self.assertIn("= 0xfff0\n", said)
        self.assertExit(done, 0)
        trace = (self.tmp / "out/trace-eviction.txt").read_text()
        self.assertRegex(trace, r"kvm_unmap_hva_range: .* 0x")
        self.assertRegex(trace, r"kvm_unmap_gfn_range( \[kvm\])?\(\) {")

    @full_only
    def test_a_profile_of_a_check_has_symbols(self):
        self.assertExit(run(PLAIN / "kvmpress", "stress", "--only=eviction", "-o", self.tmp / "out",
                            "--set=probe.command=perf record -a -e cpu-clock -F 200",
                            timeout=RUN_SECONDS), 0)
        report = run("perf", "report", "--stdio", "--kallsyms=kallsyms", "--sort=symbol",
                     cwd=self.tmp / "out/probe-eviction")
        self.assertRegex(report.stdout, r"\[k\] \w*(kvm|svm|vcpu)_\w+ ")

    def test_a_crash_gives_the_end_of_the_trace(self):
        done = run(KVMPRESS, "shell", "--trace=sched:sched_process_exec", "-o", self.tmp / "out",
                   "--", "sh", "-c", "/bin/uname; echo c >/proc/sysrq-trigger", timeout=RUN_SECONDS)
        self.assertExit(done, 1, "Kernel panic", "sysrq_handle_crash")
        self.assertIn("filename=/bin/uname", (self.tmp / "out/crash-trace.txt").read_text())
