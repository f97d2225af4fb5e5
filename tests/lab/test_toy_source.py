# SPDX-License-Identifier: MIT
"""series and selftest on a toy source that "builds" Debian's kernels, so nothing is compiled."""
import json
import os
import signal
from pathlib import Path

from cli.toy_kernel import FILES, ToyKernel
from lab.costs import CostCase, judged
from lab.refaults import RefaultCase
from lab.results import RUN_SECONDS
from support import FULL, PLAIN, full_only, run

MAKEFILE = """\
PACKAGE := $(file <package)
tinyconfig:
\techo CONFIG_MODULES=y >$(O)/.config
olddefconfig:
\tprintf 'CONFIG_%s=y\\n' MODULES EVENT_TRACING >>$(O)/.config
bzImage:
\tgcc -g -c mm/age.c -o $(O)/vmlinux
\tmkdir -p $(O)/arch/x86/boot && cp $(PACKAGE)/boot/vmlinuz-* $(O)/arch/x86/boot/$@
\tcat stamp >>$(O)/arch/x86/boot/$@
\ttouch $(O)/System.map
headers:
modules:
\trm -f $(O)/*.ko
\tfind $(PACKAGE) -regextype egrep \\
\t\t-regex '.*/(kvm.*|ccp|irqbypass|rng-core|virtio.*|zram|zsmalloc|lz4.*)\\.ko.*' \\
\t\t-exec cp -t $(O) {} +
\tcd $(O) && find -name '*.xz' -exec unxz {} + && ls *.ko >modules.order
"""
SELFTESTS = "tools/testing/selftests/kvm"
SELFTESTS_MAKEFILE = """\
TEST_GEN_PROGS := $(addprefix $(OUTPUT)/,dirty_log_test skips_test fails_test)
$(OUTPUT)/%: test.c
\t$(CC) -DNAME='"$*"' $< -o $@
"""
SELFTEST = r"""
#include <fcntl.h>
#include <linux/kvm.h>
#include <stdio.h>
#include <sys/ioctl.h>

int main(int argc, char **argv)
{
    int vm = ioctl(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, 0);

    printf("%s a VM, with %d arguments\n", vm < 0 ? "lacks" : "has", argc - 1);
    return NAME[0] == 's' ? 4 : NAME[0] == 'f';
}
"""


def package_of(name):
    done = run(PLAIN / "kvmpress", "image", "--kernel", name, timeout=RUN_SECONDS, check=True)
    paths = dict(line.split(" ", 1) for line in done.stdout.splitlines())
    return str(Path(paths["lab-kernel"]).parent.parent)


class ToySource(CostCase, RefaultCase):
    def setUp(self):
        super().setUp()
        self.env = {**os.environ, "XDG_CACHE_HOME": str(self.tmp / "cache")}
        self.good = package_of("apt:6.12")
        self.toy = ToyKernel(self.tmp / "linux", FILES | {
            "Makefile": MAKEFILE, "package": self.good, "stamp": "",
            f"{SELFTESTS}/Makefile": SELFTESTS_MAKEFILE, f"{SELFTESTS}/test.c": SELFTEST})

    def kvmpress(self, *args):
        return run(PLAIN / "kvmpress", *args, env=self.env, timeout=RUN_SECONDS)

    def test_a_harmless_patch_passes_and_its_cost_is_counted(self):
        """Bytes after the end of a kernel's image make it another kernel, with the same code."""
        self.toy.commit("Stamp the image", {"stamp": "patched"})
        done = self.kvmpress("series", self.toy.folder, "HEAD~1..", "--only=young-and-old",
                             "--runs=1", "-o", self.tmp / "out", *["--no-reclaim"] * (not FULL))
        self.assertExit(done, 0)
        self.assertRegex(" ".join(done.stdout.split()),
                         r"^kvmpress \S+: pass,.* base: (1 pass, \d parts left out) after 1/1: \1"
                         r" .*Cost on x86_64" + ".*Refaults on x86_64" * FULL)
        base, patched = (json.loads(path.read_text())
                         for path in sorted(self.tmp.glob("out/x86_64/cost/*/1/result.json")))
        self.assertAgesUnderTheLock(base)
        for name, value in judged(base).items():
            self.assertAlmostEqual(judged(patched)[name] / value, 1, delta=0.03, msg=name)
        boots = [json.loads(path.read_text())
                 for path in self.tmp.glob("out/x86_64/reclaim/*/1/result.json")]
        self.assertEqual(len(boots), 2 * FULL)
        if FULL:
            self.assertBootsAgree(boots)

    def test_the_selftests_are_built_and_run_on_the_kernel_of_their_source(self):
        built = self.kvmpress("build", self.toy.folder)
        self.assertExit(built, 0)
        done = self.kvmpress("selftest", "--kernel", built.stdout.strip(), "-o", self.tmp / "out",
                             "dirty_log_test", "skips_test", "fails_test")
        self.assertExit(done, 1)
        self.assertRegex(done.stdout,
                         r"(?s)has a VM, with 2 arguments\nok 1 dirty_log_test\n"
                         r".*\nok 2 skips_test # SKIP.*\nnot ok 3 fails_test")

    @full_only
    def test_the_patch_that_breaks_aging_is_named_after_an_interruption(self):
        toy, env = self.toy, self.env
        toy.edit("package", self.good, package_of("apt:6.1"), "Go back to 6.1")
        toy.edit("mm/age.c", "return", "retrun", "Mistype")
        command = [PLAIN / "kvmpress", "series", toy.folder, "HEAD~2..HEAD", "--each",
                   "--only=young-and-old", "-o", self.tmp / "out"]
        first = self.start(*command, env=env)
        next(line for line in first.stderr if line.startswith("checks: ") and line[-2] == "1")
        first.send_signal(signal.SIGINT)
        self.assertExit(self.finish(first), 130, "same command")

        done = run(*command, env=env, timeout=RUN_SECONDS)
        self.assertExit(done, 1, "x86_64/0 is done already")
        self.assertEqual((self.tmp / "out/mail.txt").read_text(), done.stdout)
        self.assertLessEqual(max(map(len, done.stdout.splitlines())), 72)
        self.assertRegex(" ".join(done.stdout.split()),
                         r'patch 1/2 \("Go back to 6.1"\) is the first that fails young-and-old\.'
                         r" .* base: 1 pass, \d parts left out after 1/2: 1 fail, \d parts left out"
                         r" NEW failure of young-and-old: MGLRU's"
                         r" walk.* after 2/2: does not compile mm/age.c:3:.* kvmpress series ")
