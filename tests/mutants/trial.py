# SPDX-License-Identifier: MIT
"""Runs the checks once on a kernel, and reads what came of it."""
import json
import subprocess
import time
from dataclasses import dataclass, field

VERDICTS = {2: "bad usage", 3: "invalid", 4: "skip"}


@dataclass
class Trial:
    """The outcome is "pass", "caught", or a word for a run that proves nothing."""
    outcome: str
    message: str = ""
    failed: list = field(default_factory=list)
    reached: bool = False
    seconds: float = 0


def first_reason(*records):
    return next((reason for record in records for reason in record.get("reasons", [])), "")


def judge(name, code, result, log):
    """@name is the fault's, or None. @log is all that the lab's kernel printed."""
    if f"mutant: {name} is unknown" in log:
        return Trial("error", "the kernel does not know this fault")
    reached = f"mutant: {name} was reached" in log
    failed = [check for check in result.get("checks", []) if check.get("verdict") == "fail"]
    if code == 1 and failed:
        return Trial("caught", first_reason(*failed, result), [check["name"] for check in failed],
                     reached)
    if code == 0:
        return Trial("pass", reached=reached)
    return Trial(VERDICTS.get(code, "error"), first_reason(result), reached=reached)


def read_result(folder):
    try:
        return json.loads((folder / "result.json").read_text())
    except (OSError, ValueError):
        return {}


def run(command, name, append, folder):
    """The launcher's own output goes to a file beside @folder."""
    words = f"mutant={name} {append}".strip() if name else append
    settings = ["--set", f"lab.append={words}"] if words else []
    output = folder.with_name(folder.name + ".log")
    folder.parent.mkdir(parents=True, exist_ok=True)
    start = time.monotonic()
    with open(output, "w") as file:
        code = subprocess.run([*command, *settings, "-o", folder], stdin=subprocess.DEVNULL,
                              stdout=file, stderr=file).returncode
    log = "".join(path.read_text(errors="replace") for path in
                  (folder / "kernel.log", folder / "console-lab.log") if path.exists())
    trial = judge(name, code, read_result(folder), log)
    trial.seconds = time.monotonic() - start
    if trial.outcome != "pass" and not trial.message:
        trial.message = " ".join(output.read_text(errors="replace").splitlines()[-2:])
    return trial
