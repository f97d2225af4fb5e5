"""Runs the tests, and ends with the line "N passed, N failed, N skipped". tests/run calls it."""
import argparse
import os
import sys
import time
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path


class Result(unittest.TextTestResult):
    """One line for each test."""

    def __init__(self, *args):
        super().__init__(*args)
        self.dots = self.showAll = False
        self.passed = 0
        self.last = time.monotonic()

    def say(self, word, test, more=""):
        now = time.monotonic()
        print(f"{word:4} {now - self.last:6.1f}s {test.id()}{more}", flush=True)
        self.last = now

    def addSuccess(self, test):
        self.passed += 1
        self.say("ok", test)

    def addFailure(self, test, err):
        super().addFailure(test, err)
        self.say("FAIL", test)

    def addError(self, test, err):
        super().addError(test, err)
        self.say("FAIL", test)

    def addSubTest(self, test, subtest, err):
        super().addSubTest(test, subtest, err)
        if err:
            self.say("FAIL", subtest)

    def addSkip(self, test, reason):
        super().addSkip(test, reason)
        self.say("skip", test, f": {reason}")


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def run_folders(folders, patterns):
    """Returns how many passed, failed and were skipped."""
    here = Path(__file__).parent
    tests = [test for folder in folders for test in
             flatten(unittest.TestLoader().discover(str(here / folder), top_level_dir=here))
             if not patterns or any(pattern in test.id() for pattern in patterns)]
    if not tests:
        return 0, 0, 0
    result = unittest.TextTestRunner(sys.stdout, resultclass=Result).run(unittest.TestSuite(tests))
    sys.stdout.flush()
    return result.passed, len(result.failures) + len(result.errors), len(result.skipped)


def main():
    parser = argparse.ArgumentParser(prog="tests/run")
    depth = parser.add_mutually_exclusive_group()
    depth.add_argument("--quick", action="store_true", help="boot no VM, and cross-build nothing")
    depth.add_argument("--full", action="store_true", help="add the long tests")
    parser.add_argument("patterns", nargs="*", help="run only tests whose names contain one")
    args = parser.parse_args()
    os.environ["KVMPRESS_TEST_QUICK"] = "1" if args.quick else ""
    os.environ["KVMPRESS_TEST_FULL"] = "1" if args.full else ""

    # One VM runs at a time, and the other tests run beside it.
    groups = [["lint", "unit", "cli"] + ["fuzz"] * args.full,
              ["lab"] * (not args.quick) + ["mutants"]]
    with ProcessPoolExecutor(len(groups)) as pool:
        counts = pool.map(run_folders, groups, [args.patterns] * len(groups))
        passed, failed, skipped = map(sum, zip(*counts))
    if os.environ.get("CI"):
        failed, skipped = failed + skipped, 0
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
