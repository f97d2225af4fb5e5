# SPDX-License-Identifier: MIT
"""Builds one kernel for each architecture, with all the faults in it."""
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

from mutants import source
from mutants.corpus import HERE, Problem

ROOT = HERE.parent.parent
CONFIGS = ROOT / "kernel-configs"

Target = namedtuple("Target", "kernel_arch triplet image debug")
TARGETS = {
    "x86_64": Target("x86", "x86_64-linux-gnu", "arch/x86/boot/bzImage", CONFIGS / "debug.config"),
    "aarch64": Target("arm64", "aarch64-linux-gnu", "arch/arm64/boot/Image",
                      HERE / "configs/debug-aarch64.config"),
    "ppc64le": Target("powerpc", "powerpc64le-linux-gnu", "vmlinux",
                      HERE / "configs/debug-ppc64le.config"),
}


def cache_folder():
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(base).resolve() / "kvmpress-mutants"


def missing_packages(arches):
    programs = {name: name for name in ("make", "gcc", "flex", "bison", "bc")} | {"xz": "xz-utils"}
    for triplet in (TARGETS[arch].triplet for arch in arches):
        native = triplet.startswith(os.uname().machine)
        programs[f"{triplet}-gcc"] = "gcc" if native else f"gcc-{triplet.replace('_', '-')}"
    files = {source.ARCHIVE: "linux-source-6.12", Path("/usr/include/gelf.h"): "libelf-dev"}
    return sorted({package for name, package in programs.items() if not shutil.which(name)}
                  | {package for path, package in files.items() if not path.exists()})


def build(cache, arch, sources):
    """Returns the build tree. Its stamp is a hash of all that went into it."""
    target, tree = TARGETS[arch], cache / arch
    fragments = [CONFIGS / f"lab-{arch}.config", target.debug]
    compiler = subprocess.check_output([f"{target.triplet}-gcc", "--version"])
    inputs = (sources, target[:3], compiler, [path.read_text() for path in fragments])
    digest, stamp = hashlib.sha256(repr(inputs).encode()).hexdigest(), tree / "mutants.stamp"
    if source.read(stamp) == digest and (tree / target.image).exists():
        return tree

    print(f"building {tree}", file=sys.stderr)
    stamp.unlink(missing_ok=True)
    tree.mkdir(exist_ok=True)
    make = ["make", "-s", f"O={tree}", f"ARCH={target.kernel_arch}",
            f"CROSS_COMPILE={target.triplet}-"]
    merge = [cache / "source/scripts/kconfig/merge_config.sh", "-m", "-O", tree, tree / ".config"]
    with open(tree / "build.log", "w") as log:
        for command in ([*make, "tinyconfig"], [*merge, *fragments], [*make, "olddefconfig"],
                        [*make, f"-j{len(os.sched_getaffinity(0))}", Path(target.image).name]):
            if subprocess.run(command, cwd=cache / "source", stdin=subprocess.DEVNULL, stdout=log,
                              stderr=log).returncode:
                end = (tree / "build.log").read_text().splitlines()[-20:]
                raise Problem("\n  ".join([f"the build failed; {log.name} ends with:", *end]))
    stamp.write_text(digest)
    return tree


def build_all(arches, faults):
    """Returns the build trees by architecture."""
    if missing := missing_packages(arches):
        raise Problem(f"packages are missing\n  sudo apt-get install {' '.join(missing)}")
    cache = cache_folder()
    cache.mkdir(parents=True, exist_ok=True)
    with open(cache / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        sources = (source.unpack(cache), source.seed(cache, faults))
        return {arch: build(cache, arch, sources) for arch in arches}
