"""What the tests share."""
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PLAIN = ROOT / "build-test"
SANITIZED = ROOT / "build-sanitized"
FULL = bool(os.environ.get("KVMPRESS_TEST_FULL"))
QUICK = bool(os.environ.get("KVMPRESS_TEST_QUICK"))

# An exit code of their own, so that a sanitizer's finding cannot pass for an expected failure.
os.environ["ASAN_OPTIONS"] = "exitcode=99"
os.environ["UBSAN_OPTIONS"] = "halt_on_error=1:exitcode=99"

# Arguments for subprocess that run a command without root.
UNPRIVILEGED = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def full_only(test):
    """Marks a test, or a class of them, that only --full runs."""
    test.full_only = True
    return test


def run(*argv, timeout=120, **options):
    return subprocess.run([str(word) for word in argv], capture_output=True, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, timeout=timeout, **options)


def wait_for(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"still waiting for {what} after {seconds} s")
        time.sleep(0.02)
    return value


def source_files():
    """Those that git tracks or would track; in a release archive, all."""
    if (ROOT / ".git").exists():
        names = run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT, check=True).stdout
        return [Path(name) for name in names.splitlines() if (ROOT / name).is_file()]
    paths = [path.relative_to(ROOT) for path in ROOT.rglob("*") if path.is_file()]
    return [path for path in paths if not path.parts[0].startswith(("build", "kvmpress-results"))]


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.tmp = self.folder()

    def folder(self, parent=None):
        folder = tempfile.TemporaryDirectory(prefix="kvmpress-test-", dir=parent)
        self.addCleanup(folder.cleanup)
        return Path(folder.name)

    def start(self, *argv, **options):
        """Starts a process that ends with the test at the latest."""
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                   "stderr": subprocess.PIPE, "text": True, **options}
        process = subprocess.Popen([str(word) for word in argv], **options)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, seconds=60):
        out, err = process.communicate(timeout=seconds)
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def assertExit(self, done, code, *complaints):
        self.assertEqual(done.returncode, code, f"{done.args}\n{done.stdout}\n{done.stderr}")
        for complaint in complaints:
            self.assertIn(complaint, done.stderr)
