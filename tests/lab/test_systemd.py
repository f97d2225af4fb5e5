# SPDX-License-Identifier: MIT
"""A distribution as the lab's host. See make-disk, systemd-cases and kexec-cases."""
import functools
import json
import os
import re
from pathlib import Path

from lab.results import RUN_SECONDS, ResultCase, ScriptCase, boot
from support import PLAIN, ROOT, full_only, run


@functools.lru_cache
def systemd_lab():
    """The flags for it. Its disk takes a few minutes to make, the first time."""
    for version in ("6.1", "6.12"):
        image = run(PLAIN / "kvmpress", "image", "--kernel", f"apt:{version}", timeout=RUN_SECONDS)
    kernels = Path(re.search(r"lab-kernel (.*/kernels)/", image.stdout)[1])
    folder = kernels.parent / "test-disk"
    folder.mkdir(exist_ok=True)
    done = run(*["sudo"] * bool(os.geteuid()), ROOT / "tests/lab/make-disk", folder, kernels,
               timeout=2 * RUN_SECONDS)
    assert not done.returncode, done.stdout + done.stderr
    return "--set=lab.init=systemd", f"--set=lab.disk={folder}/disk"


@full_only
class Commands(ResultCase):
    def test_a_run_has_the_disks_system_and_swap(self):
        result = self.passing(*systemd_lab())
        self.assertSmokePassed(result)
        self.assertRegex(result["plan"]["swap"], r"^/swapfile \(4")

    def test_the_shell_is_a_users_in_a_session(self):
        done = run(PLAIN / "kvmpress", "shell", *systemd_lab(), "-o", self.tmp / "out", "--", "sh",
                   "-c", "id -un; sudo id -un; cat /proc/1/comm /proc/self/cgroup; echo >/out/file",
                   timeout=RUN_SECONDS)
        self.assertExit(done, 0)
        self.assertRegex(done.stdout, r"^tester\nroot\nsystemd\n0::/user.slice/.*/session-")
        self.assertTrue((self.tmp / "out/out/file").exists())

    def test_a_lab_runs_under_the_kvm_of_another(self):
        done = run(PLAIN / "kvmpress", "shell", *systemd_lab(), "--set=lab.timeout=300", "-o",
                   self.tmp / "out", "--", "sh", "-c", "sudo chmod 666 /dev/kvm;"
                   " KVMPRESS_IMAGE= ~/kvmpress/build/kvmpress run bare --kvm --set lab.timeout=600"
                   " --set guest.timeout=600 -o /out/run", timeout=3 * RUN_SECONDS)
        self.assertExit(done, 0)
        result = json.loads((self.tmp / "out/out/run/result.json").read_text())
        self.assertVerdict(result, "pass")
        self.assertIn("-accel kvm -cpu host", result["lab"]["command"])
        self.assertEqual(result["host"]["runs_on"], "emulator")
        self.assertTrue(result["metrics"]["read.ops_per_sec"]["emulated"])

    def test_a_disk_without_systemd_is_refused(self):
        (self.tmp / "root/etc").mkdir(parents=True)
        (self.tmp / "root/etc/os-release").write_text("PRETTY_NAME=Test\n")
        run("/sbin/mke2fs", "-qt", "ext4", "-d", self.tmp / "root", self.tmp / "disk", "16M")
        done = run(*self.command("--set=lab.init=systemd", f"--set=lab.disk={self.tmp}/disk"),
                   timeout=RUN_SECONDS)
        self.assertExit(done, 5, "lab.disk: it has no /sbin/init")


@full_only
class Native(ScriptCase):
    script = "systemd-cases"
    arguments = property(lambda self: systemd_lab())

    def cases_beside(self, name):
        return "delegated", "ballast:auto", "killed", "ci_job"

    def test_the_cgroups_are_delegated_and_outlast_a_reload(self):
        result = self.case("delegated", 0, "pass")
        self.assertRegex(result["guests"][0]["cgroup"], r"^/sys/fs/cgroup/kvmpress-[\d-]+\.scope/")
        self.assertCountEqual(self.file["scope"].split(),
                              ["DelegateControllers=memory", "Slice=-.slice"])

    def test_ballast_gets_nobody_killed(self):
        result = self.case("ballast:auto", 0, "pass")
        self.assertRegex(self.file["ballast"], r"^0::/kvmpress-.*scope/ballast-")
        self.assertEqual((self.file["oomd"], self.file["neighbour"]), ("inactive\n", "alive\n"))
        self.assertIn("systemd-oomd is stopped for this run", "".join(result["warnings"]))

    def test_restore_starts_oomd_again(self):
        self.case("killed", 137)
        self.assertIn("started systemd-oomd", self.file["restore"])

    def test_a_ci_job_without_a_kernel_uses_the_runners_swap(self):
        result = self.case("ci_job", 0, "pass")
        self.assertRegex(result["plan"]["swap"], r"^/swapfile ")
        self.assertEqual(self.file["owner"], "tester\n")
        self.assertIn("testsuite", self.file["junit.xml"])


@full_only
class Kexec(ResultCase):
    def compare(self, case):
        """Returns the runs in their order, and the log."""
        files, output = boot("kexec-cases", systemd_lab() + (
            "--set=lab.append=root=LABEL=root", "--set=lab.qemu_args=-action reboot=reset",
            "--set=lab.timeout=300"), (case,), seconds=2400)
        self.assertTrue(case in files, output)
        self.assertEqual(files[case]["after"], files[case]["before"])
        return [json.loads(files[case][f"{name}/result.json"])
                for name in ("1-old/1", "2-new/1", "2-new/2", "1-old/2")], files[case]["log"]

    def test_two_kernels_are_compared_unattended(self):
        runs, log = self.compare("healthy")
        for result, version in zip(runs, ("6.1.", "6.12.", "6.12.", "6.1.")):
            self.assertSmokePassed(result)
            self.assertTrue(result["host"]["kernel"].startswith(version))
        self.assertEqual(log.count("\nbooted "), 5, log)
        self.assertRegex(log, r"(?s)going back to 6\.12.*the results are in .*old.*new")

    def test_a_panic_a_hang_and_a_failed_boot_each_fail_one_run(self):
        runs, log = self.compare("faults")
        self.assertVerdict(runs[0], "fail", r"^6\.1\..* panicked or hung during the run")
        self.assertVerdict(runs[1], "fail", r"^6\.12\..* panicked or hung during the run")
        self.assertVerdict(runs[2], "pass")
        self.assertVerdict(runs[3], "fail", r"^6\.1\..* panicked or hung while booting")
