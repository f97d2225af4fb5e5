# SPDX-License-Identifier: MIT
"""kvmpress series on a toy source that "builds" Debian's kernels, so that nothing is compiled."""
import os
import signal
from pathlib import Path

from cli.toy_kernel import FILES, ToyKernel
from lab.results import RUN_SECONDS, ResultCase
from support import PLAIN, run

MAKEFILE = """\
PACKAGE := $(file <package)
tinyconfig:
\techo CONFIG_MODULES=y >$(O)/.config
olddefconfig:
\tprintf 'CONFIG_%s=y\\n' MODULES EVENT_TRACING >>$(O)/.config
bzImage:
\tgcc -g -c mm/age.c -o $(O)/vmlinux
\tmkdir -p $(O)/arch/x86/boot && cp $(PACKAGE)/boot/vmlinuz-* $(O)/arch/x86/boot/$@
\ttouch $(O)/System.map
modules:
\trm -f $(O)/*.ko
\tfind $(PACKAGE) -regextype egrep -regex '.*/(kvm.*|ccp|irqbypass|rng-core|virtio.*)\\.ko.*' \\
\t\t-exec cp -t $(O) {} +
\tcd $(O) && find -name '*.xz' -exec unxz {} + && ls *.ko >modules.order
"""


def package_of(series):
    done = run(PLAIN / "kvmpress", "image", "--kernel", series, timeout=RUN_SECONDS, check=True)
    paths = dict(line.split(" ", 1) for line in done.stdout.splitlines())
    return str(Path(paths["lab-kernel"]).parent.parent)


class Series(ResultCase):
    def test_the_patch_that_breaks_aging_is_named_after_an_interruption(self):
        good, bad = package_of("apt:6.12"), package_of("apt:6.1")
        toy = ToyKernel(self.tmp / "linux", FILES | {"Makefile": MAKEFILE, "package": good})
        toy.edit("package", good, bad, "Go back to 6.1")
        toy.edit("mm/age.c", "return", "retrun", "Mistype")
        command = [PLAIN / "kvmpress", "series", toy.folder, "HEAD~2..HEAD", "--each",
                   "--only=young-and-old", "-o", self.tmp / "out"]
        env = {**os.environ, "XDG_CACHE_HOME": str(self.tmp / "cache")}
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
                         r" .* base: 1 pass after 1/2: 1 fail NEW failure of young-and-old: MGLRU's"
                         r" walk.* after 2/2: does not compile mm/age.c:3:.* kvmpress series ")
