# SPDX-License-Identifier: MIT
"""The POWER lab boots with QEMU's device tree, plus huge pages. QEMU is a script here."""
import json
import shlex

from cli.fake_lab import fake_lab
from support import SANITIZED, Case, run

TREE = '/dts-v1/; / { chosen { bootargs = "quiet"; }; cpus { POWER9@0 {}; POWER9@100 {}; }; };'
RETURN = """echo '{"return": {}}' >&5;"""
DUMP = f"echo '{TREE}' | dtc -q -O dtb -o /proc/self/fd/7; truncate -s 1M /proc/self/fd/7;"
ENCODINGS = "ibm,processor-radix-AP-encodings"


def answering(save):
    return f"read -r <&5; {RETURN} read -r <&5; {save} {RETURN} exec sleep 60;"


class DeviceTree(Case):
    def lab(self, stopped, code, *args, path=None):
        """The QEMU that is asked for its tree does STOPPED. The other keeps what it was given."""
        script = (f"""[[ $* == *loader* ]] || {{ echo "$@" >stopped; {stopped} }};"""
                  """ echo "$@" >booted; cp /proc/self/fd/7 tree""")
        env = fake_lab(self.tmp, script, arch="ppc64le")
        done = run(SANITIZED / "kvmpress", "run", "--image", self.tmp, "-o", "out", *args,
                   cwd=self.tmp, env={**env, "PATH": path or env["PATH"]})
        self.assertExit(done, code)
        return json.loads((self.tmp / "out/result.json").read_text())

    def fdtget(self, *args):
        return run("fdtget", self.tmp / "tree", *args).stdout.strip()

    def test_every_cpu_gets_the_sizes_and_the_rest_stays(self):
        result = self.lab(answering(DUMP), 1)
        for cpu in ("POWER9@0", "POWER9@100"):
            self.assertEqual(self.fdtget("-tx", f"/cpus/{cpu}", ENCODINGS),
                             "c a0000010 20000015 4000001e")
        self.assertEqual(self.fdtget("/chosen", "bootargs"), "quiet")
        self.assertEqual(" ".join(shlex.split(result["lab"]["command"])[1:]),
                         (self.tmp / "booted").read_text().strip())
        self.assertEqual(list(self.tmp.rglob("disk-*")), [])

    def test_a_debugger_gets_its_kernel_line_and_only_the_lab_that_boots(self):
        self.lab(answering(DUMP), 1, "--gdb")
        stopped, booted = ((self.tmp / name).read_text() for name in ("stopped", "booted"))
        self.assertEqual([(word in stopped, word in booted) for word in ("nokaslr", " -S", "-gdb")],
                         [(True, True), (True, True), (False, True)])

    def test_a_refusal_is_passed_on(self):
        result = self.lab("echo 'qemu-system-ppc64: -frob: invalid option' >&2; exit 1;", 5)
        self.assertIn("could not start the lab: qemu-system-ppc64: -frob", result["reasons"][0])

    def test_a_silent_monitor_is_not_the_kernels_fault(self):
        result = self.lab("exec sleep 60 5>&-;", 5)
        self.assertIn("does not answer on its monitor", result["reasons"][0])

    def test_no_lab_boots_with_what_is_not_a_tree(self):
        result = self.lab(answering("truncate -s 1M /proc/self/fd/7;"), 5)
        self.assertIn("cannot add huge pages to QEMU's device tree", result["reasons"][0])
        self.assertFalse((self.tmp / "booted").exists())

    def test_without_the_tools_the_package_is_named(self):
        result = self.lab("exit;", 4, path=str(self.tmp))
        self.assertIn("device-tree-compiler", result["reasons"][0])
