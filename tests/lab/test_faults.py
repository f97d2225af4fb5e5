"""Each fault at each step of a native run at which it can happen; see fault-cases."""
from lab.results import ScriptCase, copy_in
from support import full_only

STEPS = "prepare boot limit fill read stop restore".split()
WITH_A_GUEST = STEPS[1:6]
# fault: its steps, and the exit code, verdict and cause that it must give.
FAULTS = {
    "sigint": (STEPS, 130, "interrupted", "got SIGINT"),
    "sigterm": (STEPS, 143, "interrupted", "got SIGTERM"),
    "sighup": (STEPS, 129, "interrupted", "got SIGHUP"),
    "sigkill": (STEPS, 137, "interrupted", "had not ended"),
    "nohup": (STEPS, 0, "pass", "^$"),
    "second_run": (STEPS, 0, "pass", "^$"),
    "disk_full": (STEPS, 5, "error", "No space left on device"),
    "swap_full": (STEPS[:6], 5, "error", "the host's swap is full"),
    "qemu_killed": (WITH_A_GUEST, 1, "fail", "QEMU of guest 0 was killed by SIGKILL"),
    "qemu_stopped": (WITH_A_GUEST, 1, "fail", "guest 0 (hangs|did not boot within)"),
    "memcached_killed": (WITH_A_GUEST, 1, "fail", "memcached in guest 0 was killed by SIGKILL"),
    "panic": (WITH_A_GUEST, 1, "fail", "guest 0 crashed.*Kernel panic.*sysrq"),
    "escape_codes": (["read"], 1, "fail", "memcached in guest 0 was killed"),
}
# Once all is measured, these take nothing away.
HARMLESS_AT_THE_END = ("disk_full", "swap_full", "qemu_killed", "qemu_stopped", "memcached_killed",
                       "panic")
MATRIX = [f"{fault}:{step}" for fault, (steps, *_) in FAULTS.items() for step in steps]
KILLS = [f"sigkill_at:fsync-{n}" for n in range(2, 16)] + [
    "sigkill_at:swapon-1", "sigkill_at:swapoff-1"]
# The guest's time-out, and the winding down.
MOST_SECONDS = 45 + 45


@full_only
class Faults(ScriptCase):
    script = "fault-cases"
    arguments = [*copy_in("chrt", "strace", "nohup"), "--set=host.swap_size=1G"]

    def cases_beside(self, name):
        return [other for other in MATRIX + KILLS + ["two_at_once"]
                if other.split(":")[0] == name.split(":")[0]]

    def check(self, name):
        fault, step = name.split(":")
        harmless = fault in HARMLESS_AT_THE_END and step in STEPS[5:]
        result = self.case(name, *((0, "pass") if harmless else FAULTS[fault][1:]))
        self.assertLess(int(self.file["seconds"]), MOST_SECONDS)
        for phase, ops in (("fill", 800), ("read", 200)):
            if STEPS.index(step) > STEPS.index(phase):
                self.assertEqual(self.value(result, f"{phase}.ops"), ops)
        self.assertEqual(result["finished"], fault != "sigkill")
        if fault == "sigkill":
            self.assertIn("as it was found\nexit 0", self.file["restore"])
        if fault == "second_run":
            self.assertRegex(self.file["second"], "(?s)another kvmpress is running.*exit 5")

    def test_a_panic_leaves_its_trace(self):
        self.case("panic:read", 1)
        self.assertIn("The last console lines of guest 0", self.file["stdout"])
        self.assertIn("Call Trace", self.file["console-0.log"])

    def test_escape_codes_reach_no_terminal_and_no_file(self):
        self.case("escape_codes:read", 1)
        self.assertIn("?]0;title??[2J??planted", self.file["stdout"])
        for name, content in self.file.items():
            self.assertNotRegex(content, "[\x07\x1b\x9b]", name)

    def test_sigkill_between_any_two_changes_to_the_host(self):
        for name in KILLS:
            with self.subTest(name):
                self.case(name, 137)
                self.assertIn("exit 0", self.file["restore"])

    def test_of_two_runs_that_start_together_one_passes(self):
        self.case("two_at_once", None)
        self.assertEqual(sorted([self.file["code"][0], self.file["second"][-2]]), ["0", "5"])


for cell in MATRIX:
    setattr(Faults, f"test_{cell.replace(':', '_at_')}", lambda self, name=cell: self.check(name))
