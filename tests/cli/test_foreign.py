# SPDX-License-Identifier: MIT
"""The programs on the other architectures, under qemu-user. --quick leaves these tests out."""
import functools
import os
import platform
import tempfile
from pathlib import Path

from cli.server import FILL, LOAD, READ, LoadCase, Memcached
from support import FULL, PLAIN, QUICK, ROOT, run

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "kvmpress/foreign"
ARCHES = {"x86_64": ("amd64", "x86_64-linux-gnu"), "aarch64": ("arm64", "aarch64-linux-gnu"),
          "ppc64le": ("ppc64el", "powerpc64le-linux-gnu")}
FOREIGN = [arch for arch in ARCHES if arch != platform.machine()]
UNITS = ("common", "histogram", "protocols", "stream", "value")
# --full builds everything, for the compiler's warnings.
TARGETS = [] if FULL else ["kvmpress-load", *(f"tests/unit-{name}" for name in UNITS)]
VALUES = "--verify --key-maximum 499 --data-size-range 1-5000 --engine libevent"


def script(name, *args):
    done = run(ROOT / "host-scripts/libexec" / name, *args, timeout=900)
    assert not done.returncode, done.stderr
    return done.stdout.strip()


@functools.lru_cache
def build(arch):
    debian_arch, triplet = ARCHES[arch]
    sysroot = script("fetch-sysroot", CACHE, debian_arch, "libcmocka-dev")
    with tempfile.NamedTemporaryFile() as source:
        script("pack-source", ROOT, source.name, "tests/meson.build", "tests/unit", "tests/fuzz",
               "tests/lab", "tests/bench")
        return sysroot, script("cross-build", CACHE, triplet, sysroot, source.name,
                               "-Dtests=true", "-Dwerror=true", "--", *TARGETS)


def emulated(arch, program):
    sysroot, folder = build(arch)
    return [f"qemu-{arch}", "-L", sysroot, Path(folder) / program]


def load_tests(loader, tests, pattern):
    """unittest calls this for the tests of the module."""
    return loader.suiteClass() if QUICK else tests


class Foreign(LoadCase):
    def test_the_labs_image_has_a_launcher_of_its_architecture(self):
        for arch in FOREIGN:
            done = run(PLAIN / "kvmpress", "image", "--arch", arch, timeout=900)
            self.assertExit(done, 0)
            image = dict(line.split(" ", 1) for line in done.stdout.splitlines())["lab-image"]
            root = self.folder()
            run("cpio", "--extract", "--make-directories", "--file", image, "bin/kvmpress",
                cwd=root, check=True)
            self.assertExit(run(f"qemu-{arch}", "-L", build(arch)[0], root / "bin/kvmpress",
                                "--version"), 0)

    def test_the_loads_unit_tests_pass(self):
        for arch in FOREIGN:
            for name in UNITS:
                with self.subTest(arch=arch, unit=name):
                    self.assertExit(run(*emulated(arch, f"unit-{name}"), timeout=600), 0, "PASSED")

    def test_a_value_written_on_one_architecture_verifies_on_every_other(self):
        loads = [[LOAD]] + [emulated(arch, "kvmpress-load") for arch in FOREIGN]
        for writer in loads:
            server = Memcached(self)
            self.assertExit(run(*writer, *self.command(server, f"{FILL} {VALUES}")[1:]), 0)
            for reader in loads:
                self.assertExit(run(*reader, *self.command(server, f"{READ} {VALUES}")[1:]), 0)
                self.assertEqual(server.stats()["get_misses"], 0)
            self.assertEqual(server.stats()["get_hits"], 500 * len(loads))
            self.assertExit(run(*writer, *self.command(
                server, f"{READ} {VALUES} --verify-seed 2")[1:]), 1, "corrupt")
