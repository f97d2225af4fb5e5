# SPDX-License-Identifier: MIT
"""A crash that QEMU is known to cause is told from the kernel's own. QEMU is a script here."""
import json

from cli.fake_lab import HELLO, fake_lab
from support import SANITIZED, Case, run

READY = """echo '{"type": "ready"}' >&3;"""


def awaiting(order):
    return f"grep -qm1 '\"{order}\"' <&3;"


def crash(kind):
    return (f"printf '[ 1.0] Oops: {kind}: 0000 [#1]\\n"
            "[ 1.1] Kernel panic - not syncing: Fatal exception\\n' >&4; exit;")


class Oops(Case):
    def lab(self, script, code, boots, cpus=2, qemu="7.2.0"):
        """Returns the result. The script finds the number of its boot in $boot."""
        folder = self.folder()
        done = run(SANITIZED / "kvmpress", "run", "--image", folder, f"--set=lab.cpus={cpus}",
                   "-o", "out", cwd=folder,
                   env=fake_lab(folder, f"echo >>boots; boot=$(wc -l <boots); {script}", qemu))
        self.assertExit(done, code)
        self.assertEqual((folder / "boots").read_text().count("\n"), boots)
        return json.loads((folder / "out/result.json").read_text())

    def test_a_boot_that_dies_of_patching_is_repeated_and_then_an_error(self):
        for script in (crash("int3"), HELLO + awaiting("hold-keys") + crash("int3")):
            result = self.lab(script, 5, boots=2)
            self.assertIn("a fault of the emulator", result["reasons"][0])
            self.assertIn("first boot crashed", result["warnings"][-1])

    def test_the_run_goes_on_after_the_second_boot(self):
        result = self.lab(f"((boot > 1)) || {{ {crash('int3')} }}; {HELLO} {READY}"
                          + awaiting("start") + crash("general protection fault"), 1, boots=2)
        self.assertIn("the lab crashed: Kernel panic", result["reasons"][0])

    def test_later_on_it_is_an_error_at_once(self):
        result = self.lab(HELLO + READY + awaiting("start") + crash("int3"), 5, boots=1)
        self.assertIn("a fault of the emulator", result["reasons"][0])

    def test_where_the_emulator_has_no_such_fault_it_is_the_kernels(self):
        self.lab(crash("int3"), 1, boots=1, cpus=1)
        self.lab(crash("int3"), 1, boots=1, qemu="8.1.0")
        self.lab(crash("general protection fault"), 1, boots=1)
