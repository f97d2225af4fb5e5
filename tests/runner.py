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


def is_full_only(test):
    return any(hasattr(it, "full_only") for it in (test, getattr(test, test._testMethodName)))


def parse_part(text):
    number, count = map(int, text.split("/"))
    if not 1 <= number <= count:
        raise ValueError(text)
    return number, count


def take_part(tests, number, count):
    """The tests of a class may share a boot or a build, so they stay together."""
    classes = list(dict.fromkeys(map(type, tests)))[number - 1::count]
    return [test for test in tests if type(test) in classes]


def run_folders(folders, args):
    """Returns how many passed, failed, were skipped, and were left to --full."""
    here = Path(__file__).parent
    named = [test for folder in folders for test in
             flatten(unittest.TestLoader().discover(str(here / folder), top_level_dir=here))
             if not args.patterns or any(pattern in test.id() for pattern in args.patterns)]
    if args.part:
        named = take_part(named, *args.part)
    tests = [test for test in named if args.full or not is_full_only(test)]
    # Such a lab crawls while it shares a CPU, so it comes when the other tests have ended.
    tests.sort(key=lambda test: hasattr(test, "needs_two_cpus"))
    left = len(named) - len(tests)
    if not tests:
        return 0, 0, 0, left
    result = unittest.TextTestRunner(sys.stdout, resultclass=Result).run(unittest.TestSuite(tests))
    sys.stdout.flush()
    return result.passed, len(result.failures) + len(result.errors), len(result.skipped), left


def main():
    parser = argparse.ArgumentParser(prog="tests/run")
    depth = parser.add_mutually_exclusive_group()
    depth.add_argument("--quick", action="store_true", help="boot no VM, and cross-build nothing")
    depth.add_argument("--full", action="store_true", help="add the long tests")
    parser.add_argument("--part", type=parse_part, metavar="N/COUNT",
                        help="run only the Nth of so many parts")
    parser.add_argument("patterns", nargs="*", help="run only tests whose names contain one")
    args = parser.parse_args()
    os.environ["KVMPRESS_TEST_QUICK"] = "1" if args.quick else ""
    os.environ["KVMPRESS_TEST_FULL"] = "1" if args.full else ""

    # One VM runs at a time, and the other tests run beside it. Those in cli come first, as they
    # build the images for the labs of other architectures.
    groups = [["cli", "unit", "lint", "fuzz"], ["lab"] * (not args.quick) + ["mutants"]]
    with ProcessPoolExecutor(len(groups)) as pool:
        counts = pool.map(run_folders, groups, [args] * len(groups))
        passed, failed, skipped, left = map(sum, zip(*counts))
    if left and not args.quick:
        print(f"{left} more {'test runs' if left == 1 else 'tests run'} only with --full")
    if os.environ.get("CI"):
        failed, skipped = failed + skipped, 0
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
