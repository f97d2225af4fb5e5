# SPDX-License-Identifier: MIT
"""A lab whose QEMU is a script. Its channel is descriptor 3, and its console 4."""
import json
import os
import re

from support import ROOT

HELLO = """echo '{"type": "hello"}' >&3;"""


def fake_lab(folder, script, qemu="7.2.0", arch="x86_64"):
    """Makes FOLDER a bundle for --image, and returns the environment that finds the script."""
    version = re.search(r"MESSAGE_VERSION (\d+)", (ROOT / "common/message.h").read_text())[1]
    (folder / "bundle.json").write_text(json.dumps({
        "messages": int(version), "arch": arch, "guest": {"name": "apt:6.12"}, "lab": {}}))
    for name in ("guest-kernel", "guest-image", "lab-kernel", "lab-image"):
        (folder / name).touch()
    program = folder / f"qemu-system-{arch.removesuffix('le')}"
    program.write_text(
        f'#!/bin/bash\n[[ $1 != --version ]] || exec echo "QEMU emulator version {qemu}"\n'
        f"{script}\n")
    program.chmod(0o755)
    return {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(folder)}
