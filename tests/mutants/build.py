# SPDX-License-Identifier: MIT
"""Builds the kernels that the chosen faults need. Each has all the faults in it."""
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from mutants import source
from mutants.corpus import HERE, Problem

SOURCE = "apt:7.3"


class Kernel(NamedTuple):
    arch: str
    config: str = ""

    @property
    def name(self):
        return f"{self.arch}-debug" if self.config == "debug" else self.arch


def kernel_for(fault, arch):
    if arch == "x86_64":
        return Kernel(arch, "debug" if fault.debug else "")
    return Kernel(arch, str(HERE / f"configs/debug-{arch}.config"))


def build(launcher, kernel, *options):
    config = ["--config", kernel.config] if kernel.config else []
    done = subprocess.run([launcher, "build", SOURCE, "--arch", kernel.arch, *config, *options],
                          stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise Problem(f"the kernel for {kernel.name} could not be built")
    return done.stdout.strip()


def build_all(launcher, kernels, faults):
    """Returns each kernel's folder. The first is also built unpatched, to find the source."""
    healthy = build(launcher, next(iter(kernels)))
    with tempfile.TemporaryDirectory() as folder:
        patch = Path(folder) / "faults.patch"
        patch.write_bytes(source.patch(healthy, faults).encode())
        return {kernel: build(launcher, kernel, "--patch", patch) for kernel in kernels}
