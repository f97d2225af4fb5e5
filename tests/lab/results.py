"""What the lab's tests assert of a result."""
import base64
import collections
import functools
import json
import shutil
import tempfile
from pathlib import Path

from support import PLAIN, Case, run

RUN_SECONDS = 900


def copy_in(*files):
    """The flags for them. A bare name is that of an installed program."""
    return [f"--copy-in={file if '/' in str(file) else shutil.which(file)}" for file in files]


class ResultCase(Case):
    def command(self, *args):
        return [PLAIN / "kvmpress", "run", "-o", self.tmp / "out", *args]

    def result(self):
        return json.loads((self.tmp / "out/result.json").read_text())

    def passing(self, *args, settings=()):
        """Returns the result of a run that must pass."""
        self.done = run(*self.command(*args, *(f"--set={line}" for line in settings)),
                        timeout=RUN_SECONDS)
        self.assertExit(self.done, 0)
        return self.result()

    def value(self, result, name):
        return result["metrics"][name]["value"]

    def assertVerdict(self, result, verdict, *reasons):
        self.assertEqual(result["verdict"], verdict, result["reasons"])
        for reason in reasons:
            self.assertRegex("\n".join(result["reasons"]), reason)

    def assertSmokePassed(self, result):
        self.assertVerdict(result, "pass")
        self.assertEqual((result["reasons"], result["finished"]), ([], True))
        for name in ("host.pswpin", "host.pswpout", "host.kvm_age_hva", "latency_p99_ms"):
            self.assertGreater(self.value(result, f"read.{name}"), 0, name)
        self.assertEqual([self.value(result, f"read.{name}")
                          for name in ("ops", "hits", "misses", "errors", "corrupt")],
                         [600, 600, 0, 0, 0])
        self.assertPressed(result)

    def assertPressed(self, result, guest=0):
        evidence = {item["name"]: item for item in result["phases"][-1]["evidence"]
                    if item["guest"] == guest}
        self.assertLess(evidence["limit"]["value"], evidence["limit"]["bound"])
        self.assertGreater(evidence["aging"]["value"], 0)
        self.assertGreaterEqual(evidence["swap_ins"]["value"], evidence["swap_ins"]["bound"])

    def assertKeptBothPhases(self, result):
        self.assertEqual([phase["complete"] for phase in result["phases"]], [True, False])
        self.assertGreater(self.value(result, "fill.ops"), 0)
        self.assertGreater(self.value(result, "read.ops"), 0)
        self.assertIn("read.host.pswpin", result["metrics"])


@functools.lru_cache
def boot(script, arguments, cases, seconds=None):
    """Returns each case's files, and the end of the lab's own output."""
    here = Path(__file__).parent
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "cases").write_text(" ".join(cases) + "\n")
        if "--set=lab.init=systemd" in arguments:
            command, bash = [PLAIN / "in-systemd-lab"], "bash"
        else:
            command = [PLAIN / "kvmpress", "shell", here / "cases.ini", *copy_in("bash")]
            bash = "/in/bash"
        lab = run(*command, *copy_in(f"{folder}/cases", here / "cases-lib", here / script),
                  "--set=lab.memory=2G", *arguments, "--", bash, f"/in/{script}", cwd=folder,
                  timeout=seconds or 300 + 120 * len(cases))
    files = collections.defaultdict(dict)
    for line in lab.stdout.splitlines():
        if line.startswith("@@ "):
            _, case, name, content = line.split(" ")
            files[case][name] = base64.b64decode(content).decode()
    return files, lab.stderr[-10000:]


class ScriptCase(ResultCase):
    """Cases that share a boot of the lab, with those that cases_beside() names. See cases-lib."""

    def case(self, name, code, verdict=None, *reasons):
        """Every case must leave the host as it found it. A code of None stands for any."""
        files, output = boot(self.script, tuple(self.arguments), tuple(self.cases_beside(name)))
        self.assertTrue(name in files, output)
        self.file = files[name]
        if code is not None:
            self.assertEqual(int(self.file["code"]), code,
                             self.file["stdout"] + self.file["stderr"])
        self.assertEqual(self.file["after"], self.file["before"])
        if verdict:
            result = json.loads(self.file["result.json"])
            self.assertVerdict(result, verdict, *reasons)
            return result
