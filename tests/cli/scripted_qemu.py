# SPDX-License-Identifier: MIT
"""Plays QEMU and the launcher in the lab. The toy kernel's word for age says how the run goes.

A word in lab.append replaces it. A word in the file "once" does so for one boot of any kernel, and
one in "once-WORD" for one boot of that kernel.
"""
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKS = ("young-and-old huge-pages eviction migration dirty-log discard nested death races"
          " kernel-log-clean").split()
STEPS = "memslot a anon 4\nwrite a\nfork\nread a\nevict a\nread a\n"
SPLAT = "WARNING: CPU: 0 PID: 9 at mm/age.c:1 age+0x1/0x2"


def send(**message):
    os.write(3, json.dumps(message).encode() + b"\n")


def report(result):
    send(type="report", job="kvmpress", report={"type": "result", "result": result})


def panic():
    os.write(4, b"[ 9.0] Kernel panic - not syncing: Fatal exception\n")
    sys.exit()


def argument(flag):
    return sys.argv[sys.argv.index(flag) + 1]


def choose_mood():
    mood = re.search(rb"(\w+) of age", Path(argument("-kernel")).read_bytes())[1].decode()
    for once in (Path("once"), Path(f"once-{mood}")):
        if once.exists():
            mood = once.read_text()
            once.unlink()
    return (re.findall(r"mood=(\w+)", " ".join(sys.argv)) or [mood])[0]


def end(result, check, verdict, reason):
    check.update(verdict=verdict, reasons=[reason] * (verdict != "pass"), seconds=2)
    if verdict == "fail":
        result.update(verdict="fail", reasons=[f"{check['name']}: {reason}"])
    report(result)


def save_counters(root, result):
    """Runs the toy kernel, which is a program."""
    image = Path(argument("-kernel")).read_bytes()
    with tempfile.TemporaryDirectory() as folder:
        program, top = Path(folder, "vmlinux"), Path(folder + root)
        program.write_bytes(image[image.index(b"\x7fELF"):])
        program.chmod(0o700)
        subprocess.run([program, argument("-append")], env={"GCOV_PREFIX": folder}, check=True)
        files = list(top.rglob("*.gcda"))
        for file in files:
            name = "gcov/" + "#".join(file.relative_to(top).parts)
            send(type="report", job="kvmpress",
                 report={"type": "append", "file": name, "hex": file.read_bytes().hex()})
    result["gcov_files"] = len(files)


def describe_host():
    def switch(name):
        return "N" if f"{name}=0" in argument("-append") else "Y"

    return {"kernel": "toy", "page_size": 4096, "cpu": {"flags": "fpu svm"},
            "kvm_parameters": {"kvm/parameters/tdp_mmu": switch("tdp_mmu"),
                               "kvm_amd/parameters/npt": switch("npt")}}


def shrink(mood, spec, result):
    """A list with a fork crashes the lab. Each boot gets one step further before it does."""
    check = result["checks"][0]
    lines = spec.get("steps", STEPS).splitlines(keepends=True)
    if spec.get("shrink") and mood == "elusive" and len(lines) == 4:
        return end(result, check, "invalid", "the steps do not fail again")
    if spec.get("shrink") and len(lines) > 3:
        del lines[-1]
    check["steps"] = "".join(lines)
    report(result)
    panic()


def stress(mood, spec, result):
    result["checks"] = [{"name": name} for name in spec.get("only") or CHECKS]
    report(result)
    if mood in ("forking", "elusive"):
        result["checks"] = [{"name": "sequences"}, {"name": CHECKS[-1]}]
        return shrink(mood, spec, result)
    for check in result["checks"]:
        if mood == "crashing" and check["name"] == "eviction":
            panic()
        if mood == "killed" and check["name"] == "eviction":
            os.kill(os.getpid(), signal.SIGKILL)
        if mood == "terminated" and check["name"] == "eviction":
            print("qemu-system-x86_64: terminating on signal 15 from pid 9", file=sys.stderr)
            sys.exit()
        if mood == "unfit" or (mood == "skipping" and check["name"] != CHECKS[-1]):
            end(result, check, "skip", "it cannot")
        elif (mood, check["name"]) in (("thpless", "huge-pages"), ("flat", "nested")):
            end(result, check, "skip", "it does not apply: " * (mood == "flat") + "it cannot")
        elif check["name"] == "discard" and (mood == "broken" or (
                mood == "shadowy" and "npt=0" in argument("-append"))):
            end(result, check, "fail", "a page is wrong")
        else:
            end(result, check, "pass", "")
    if mood == "unfit":
        result.update(verdict="skip", reasons=["every check was skipped"])
    if mood == "latewarn":
        result.update(verdict="fail", reasons=[f"the host's kernel log has a splat: {SPLAT}"])
    if mood == "latepanic":
        panic()
    if "counters" in spec:
        save_counters(spec["counters"], result)


def measure(mood, result):
    if mood == "costcrash":
        panic()
    if mood == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    result["host"]["clock"] = "counted"
    result["phases"] = [{"name": "small", "workload": "cost", "reported": ["evict"]}]
    result["metrics"] = {
        "small.evict": {"value": 1500 if mood == "slow" else 1000, "unit": "instructions/page",
                        "better": "lower"},
        "small.host.boot": {"value": os.getpid(), "unit": "events"}}


def replay(mood, result):
    result["phases"] = [{"name": "hot", "workload": "touch", "reported": ["refaults"],
                         "list_hash": "1"}]
    result["metrics"] = {
        "hot.refaults": {"value": 1690 if mood == "blind" else 1000, "unit": "faults",
                         "better": "lower", "repeats": True},
        "hot.host.boot": {"value": os.getpid(), "unit": "events"}}


def main():
    mood = choose_mood()
    with open("boots", "a") as boots:
        print(mood, file=boots)
    send(type="hello")
    start = next(order for order in map(json.loads, open(3, closefd=False))
                 if order["type"] == "start")
    spec = json.loads(start["files"]["/tmp/run.json"])
    result = {"format": 1, "verdict": "pass", "reasons": [], "label": spec.get("label", "toy"),
              "host": describe_host(), "guests": []}
    if "stress" in start["argv"]:
        stress(mood, spec, result)
    elif spec["scenario"] == "reclaim-quality.ini":
        replay(mood, result)
    else:
        measure(mood, result)
    report({**result, "finished": True})
    send(type="exit", job="kvmpress", code=0, cause="exited with code 0")
    signal.pause()


if __name__ == "__main__":
    main()
