# SPDX-License-Identifier: MIT
"""Builds one kernel for each architecture, with all the faults in it."""
import fcntl
import os
import subprocess
from pathlib import Path

from mutants import source
from mutants.corpus import HERE, Problem

DEBUG_OPTIONS = {"x86_64": "debug", "aarch64": HERE / "configs/debug-aarch64.config",
                 "ppc64le": HERE / "configs/debug-ppc64le.config"}


def cache_folder():
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base).resolve() / "kvmpress-mutants"


def build(launcher, folder, arch):
    done = subprocess.run([launcher, "build", folder, "--arch", arch, "--config",
                           DEBUG_OPTIONS[arch]], stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise Problem(f"the kernel for {arch} could not be built")
    return done.stdout.strip()


def build_all(launcher, arches, faults):
    """Returns the kernels by architecture."""
    if not source.ARCHIVE.exists():
        raise Problem("the kernel's source is missing\n  sudo apt-get install linux-source-6.12")
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        source.unpack(cache)
        source.seed(cache, faults)
        return {arch: build(launcher, cache / "source", arch) for arch in arches}
