# SPDX-License-Identifier: MIT
"""The commands in a report repeat its runs, in an empty folder. QEMU is a script."""
import html
import json
import re
import shutil
from pathlib import Path

from cli import test_verdicts
from cli.procedure import host_script
from support import ROOT, SANITIZED, run

SMOKE = (ROOT / "host-scripts/scenarios/smoke.ini").read_text()
NASTY = f"""; $(touch made) `touch made` $HOME 'a "b \\n %s <b>é & {"long " * 30}
[lab]
append = a \\
EOF \\
EOF2 \\
HOST $ b

{SMOKE}"""


def runs_in(folder):
    """What each kind of run was given."""
    results = {path: json.loads(path.read_text()) for path in folder.rglob("result.json")}
    return {(result["label"], result.get("sweep"), path.with_name("scenario.ini").read_bytes()):
            (result["scenario"], [check["name"] for check in result.get("checks", [])])
            for path, result in results.items()}


class Procedure(test_verdicts.Scripted):
    def setUp(self):
        super().setUp()
        bundle = Path(self.env["XDG_CACHE_HOME"])
        (bundle / "lab-kernel").write_text("first of age")
        self.image = f"--image={bundle}"

    def repeat(self, *inputs):
        """Runs the mail's script, which must also be the page's. Returns the folder."""
        self.kvmpress(0, "report", "--mail", "--html=r.html", *inputs)
        self.script = host_script(self.done.stdout)
        shown = re.search("(?s)<pre>(.*?)</pre>", (self.tmp / "r.html").read_text())[1]
        self.assertNotIn("<", shown)
        self.assertEqual(host_script("\nProcedure\n=========\n" + html.unescape(shown)),
                         self.script)
        empty = self.folder()
        self.assertExit(run("bash", "-ec", self.script, cwd=empty, timeout=600,
                            env={**self.env, "PATH": f"{SANITIZED}:{self.env['PATH']}"}), 0)
        self.assertFalse((empty / "made").exists())
        return empty

    def assertRepeats(self, count):
        again = runs_in(self.repeat("out"))
        self.assertEqual(again, runs_in(self.tmp / "out"))
        self.assertEqual((len(again), self.script.count("kvmpress ")), (count, count))

    def test_each_side_gets_its_own_file_whatever_its_name_and_text(self):
        files = [("smoke.ini", NASTY.encode()), ("smoke.ini", SMOKE.encode() + b"; other\n"),
                 (f"-it's $(touch made) {'long ' * 20}.ini", SMOKE.encode()),
                 ("dos.ini", b"; \xe9\x1b1\n" + NASTY.replace("\n", "\r\n").encode())]
        for n, (name, text) in enumerate(files):
            (self.tmp / name).write_bytes(text)
            self.kvmpress(0, "run", f"./{name}", self.image, f"--label={n} `it's` {'x ' * 40}",
                          "-o", f"out/{n}")
        self.assertRepeats(4)
        self.assertIn(NASTY, self.script)

    def test_a_built_in_scenario_is_named_with_its_flags(self):
        self.kvmpress(0, "run", "memcached", self.image, "--fit", "--duration=7s", "-o", "out/1",
                      "--set=memcached.args=-t 1", "--set=lab.append=a 'b' $c")
        self.kvmpress(0, "stress", "--kernel", self.tmp / self.kernel("first"), "--tier=exact",
                      "--only=eviction", "--seed=7", "--duration=3s", "--label=checks",
                      "-o", "out/2")
        self.assertRepeats(2)
        self.assertNotIn("cat ", self.script)
        self.assertRegex(self.script, r"(?s)stress .*--arch x86_64.*3s.*exact.*--seed[\s\\]+7")

    def test_every_point_of_a_sweep_gets_a_command_and_the_file_comes_once(self):
        (self.tmp / "v.ini").write_text(SMOKE + "[variant a]\nguest.memory = 300M\n[variant b]\n")
        self.kvmpress(0, "ab", "v.ini", self.image, "--vary=host.lru_gen=y",
                      "--vary=host.lru_gen=n", "--runs=2", "-o", "out")
        self.assertRepeats(4)
        self.assertEqual(self.script.count("cat "), 1)

    def test_a_result_without_its_command_gives_the_same_settings(self):
        self.kvmpress(0, "run", "aging-contention", "--kernel", self.tmp / self.kernel("first"),
                      "--fit", "--set=scenario.variant=none", "--set=guest.vcpus=9",
                      "--duration=7s", "--sweep=lab.append=a", "-o", "out")
        result = json.loads((self.tmp / "out/result.json").read_text())
        del result["scenario"]["command"]
        result["host"]["arch"] = "x86_64"
        (self.tmp / "out/result.json").write_text(json.dumps(result))
        [((_, sweep, _), (scenario, _))] = runs_in(self.repeat("out")).items()
        self.assertEqual((sweep, scenario["settings"]),
                         ("lab.append=a", result["scenario"]["settings"] | {"scenario.fit": "no"}))

    def test_a_link_in_place_of_the_scenario_is_not_followed(self):
        shutil.copytree(ROOT / "tests/fixtures/format-1/result", self.tmp / "out")
        (self.tmp / "out/scenario.ini").rename(self.tmp / "private")
        (self.tmp / "out/scenario.ini").symlink_to("../private")
        mail = self.kvmpress(0, "report", "out")
        self.assertIn("has lost its scenario.ini", mail)
        self.assertNotIn("[guest]", mail)
