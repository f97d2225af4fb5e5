"""The formatter and the linters, on the tests too."""
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from support import FULL, PLAIN, QUICK, ROOT, Case, run, source_files

# The static analyzer gives up on a function after so many steps, and nearly all of clang-tidy's
# time goes to the few that get there. --full has the analyzer's own limit.
TIDY_ARGUMENTS = ["-Wno-unknown-warning-option", "-Xclang", "-analyzer-config", "-Xclang",
                  f"max-nodes={225000 if FULL else 25000}"]


def with_suffix(*suffixes):
    return [path for path in source_files() if path.suffix in suffixes]


def with_interpreter(name):
    return [path for path in source_files()
            if (first := (ROOT / path).read_bytes().partition(b"\n")[0]).startswith(b"#!")
            and name in first]


class Lint(Case):
    def check(self, files, *command):
        self.assertTrue(files)
        self.assertExit(run(*command, *files, cwd=ROOT, timeout=600), 0)

    def test_clang_format(self):
        self.check(with_suffix(".c", ".h"), "clang-format", "--dry-run", "--Werror")

    def test_clang_format_knows_every_loop_and_attribute(self):
        """It takes a loop that it does not know for a call, and garbles what follows."""
        code = "".join((ROOT / path).read_text() for path in with_suffix(".c", ".h"))
        style = (ROOT / ".clang-format").read_text()
        for key, pattern in {
            "ForEachMacros": r"\b(\w*for_?each\w*)\(|#define (\w+)\(.*\)[\s\\]+for \(",
            "AttributeMacros": r"#define (\w+)[\s\\]+__attribute__\(\(cleanup",
        }.items():
            listed = re.search(key + r": \[([^]]*)\]", style)[1].replace(",", " ").split()
            self.assertEqual(set(listed), {found[found.lastindex]
                                           for found in re.finditer(pattern, code)}, key)

    def test_clang_tidy(self):
        def tidy(path):
            return run("clang-tidy", "--quiet", "-p", PLAIN,
                       *(f"--extra-arg={word}" for word in TIDY_ARGUMENTS), path,
                       cwd=ROOT, timeout=600)

        # The lab's tests run beside it, and need a CPU to themselves.
        with ThreadPoolExecutor(max(os.cpu_count() - (not QUICK), 1)) as pool:
            results = list(pool.map(tidy, with_suffix(".c")))
        self.assertTrue(results)
        findings = "".join(done.stdout or done.stderr for done in results if done.returncode)
        self.assertFalse(findings, "\n" + findings)

    def test_shellcheck(self):
        self.check(with_interpreter(b"sh") + with_suffix(".bash"), "shellcheck",
                   "--external-sources")

    def test_actionlint(self):
        """It checks an action by way of a workflow that uses it."""
        if not shutil.which("actionlint"):
            self.skipTest("install actionlint, or micromamba to fetch it")
        shutil.copytree(ROOT / ".github", self.tmp / ".github")
        (self.tmp / ".git").mkdir()
        (self.tmp / "kvmpress").symlink_to(ROOT)
        (self.tmp / ".github/workflows/example.yml").write_text(
            (ROOT / "docs/examples/github.yml").read_text().replace("OWNER/kvmpress@main",
                                                                    "./kvmpress"))
        self.assertExit(run("actionlint", cwd=self.tmp), 0)

    def test_flake8(self):
        self.check(with_suffix(".py") + with_interpreter(b"python"), "flake8")
