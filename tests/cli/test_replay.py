# SPDX-License-Identifier: MIT
"""Lists of steps as files: what --replay takes, and shrinking through reboots of a scripted lab."""
import json
import re

from cli.test_verdicts import Scripted
from support import ROOT

MANUAL = (ROOT / "docs/sequences.md").read_text()


class Replay(Scripted):
    def replay(self, code, content, *args, saying=()):
        (self.tmp / "a.steps").write_bytes(content if isinstance(content, bytes) else
                                           content.encode())
        return self.kvmpress(code, "stress", "--replay=a.steps", "--dry-run", *args, saying=saying)

    def test_a_bad_file_is_refused_before_any_boot(self):
        for content, complaint in (
                ("memslot a anon 4\n\nwrite a:4\n", "a.steps: line 3: that memslot has the pages"),
                ("memslot a anon 4\nfork".encode("utf-16"), "save it as UTF-8"),
                ("# nothing\n", "a.steps: it has no steps"), ("#" * (1 << 21), "up to 1M")):
            with self.subTest(complaint):
                self.replay(2, content, saying=[complaint])
        self.kvmpress(2, "stress", "--replay=none", saying=["--replay: cannot read none"])
        self.replay(2, "memslot a anon 4\nfork", "--only=discard", saying=["drop --only"])
        self.assertFalse((self.tmp / "boots").exists())

    def test_a_file_from_windows_or_a_web_page_is_taken(self):
        self.replay(0, "\ufeffmemslot\u00a0a anon 4\r\nwrite a\r\n")

    def test_the_manuals_lists_are_taken(self):
        lists = re.findall(r"(?s)```text\n(.*?)```", MANUAL)
        self.assertGreater(len(lists), 5)
        for text in lists:
            with self.subTest(text):
                self.replay(0, text)

    def test_the_manual_has_every_step_and_every_kind_of_memory(self):
        self.replay(2, "nonesuch")
        steps = re.search("the steps are (.*)", self.done.stderr)[1].split(", ")
        self.replay(2, "memslot a nonesuch 1")
        kinds = re.search(r"\(try (.*)\)", self.done.stderr)[1].split(", ")
        self.assertGreater(min(len(steps), len(kinds)), 5)
        for name in steps + kinds:
            self.assertRegex(MANUAL, rf"(?m)^\| [^|]*`{name}[ `]")

    def crash(self, mood):
        out = self.kvmpress(1, "stress", "--kernel", self.kernel(mood), "--only=sequences", "-oo")
        checks = json.loads((self.tmp / "o/result.json").read_text())["checks"]
        self.assertEqual([check["verdict"] for check in checks], ["fail", "fail"])
        self.assertEqual((self.tmp / "o/sequences.steps").read_text(), checks[0]["steps"])
        self.assertFalse((self.tmp / "o/shrinking").exists())
        return out, checks[0]["steps"].splitlines()[1:]

    def test_steps_that_crash_the_lab_are_shrunk_through_reboots(self):
        out, steps = self.crash("forking")
        self.assertEqual((steps, len(self.boots())), (["write a", "fork"], 5))
        self.assertIn("4 more boots of the lab shrank the steps, and repeated the failure", out)
        self.assertIn("# sequences: | write a # sequences: | fork not ok 1 sequences", out)
        self.assertRegex(out,
                         r"to repeat it: kvmpress stress --kernel \S+ --replay o/sequences.steps")

    def test_steps_that_do_not_crash_again_give_way_to_the_last_that_did(self):
        out, steps = self.crash("elusive")
        self.assertEqual(steps, ["write a", "fork", "read a", "evict a"])
        self.assertIn("may fail only now and then", out)
