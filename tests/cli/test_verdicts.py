# SPDX-License-Identifier: MIT
"""The verdicts of the commands that sum up runs, with a toy source and a scripted QEMU."""
import json
import re
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

from cli.fake_lab import fake_lab
from cli.toy_kernel import RUNNING_FILES, ToyKernel
from support import SANITIZED, Case, run, wait_for

GATE = "--fail-if-worse=3"


class Scripted(Case):
    def setUp(self):
        super().setUp()
        self.toy = ToyKernel(self.tmp / "linux", RUNNING_FILES)
        script = Path(__file__).with_name("scripted_qemu.py")
        self.env = fake_lab(self.folder(), f'exec {sys.executable} -B {script} "$@"', "9.0.0")
        self.word = "first"

    def kvmpress(self, code, *args, saying=()):
        self.done = run(SANITIZED / "kvmpress", *args, env=self.env, cwd=self.tmp, timeout=600)
        self.assertExit(self.done, code, *saying)
        return " ".join(self.done.stdout.split())

    def commit(self, *words):
        """A commit for each, after which the kernel behaves as scripted_qemu.py has that word."""
        for word in words:
            self.toy.edit("mm/age.c", self.word, word, f"Be {word}")
            self.word = word

    def kernel(self, word, name=None):
        """Returns a build tree of the user's own."""
        if word != self.word:
            self.commit(word)
        built = self.kvmpress(0, "build", "linux")
        return shutil.copytree(built, self.tmp / (name or word), dirs_exist_ok=True).name

    def boots(self):
        return (self.tmp / "boots").read_text().split()

    def junit(self, name="j.xml"):
        """Returns the kind of each case that is not green, by its name."""
        root = ElementTree.parse(self.tmp / name).getroot()
        for element in root.iter():
            if element.tag.startswith("test"):
                self.assertGreaterEqual(float(element.get("time")), 0)
        return {case.get("name"): child.tag for case in root.iter("testcase") for child in case
                if child.tag in ("failure", "error")}


class Stress(Scripted):
    def stress(self, code, word, *args):
        self.kvmpress(code, "stress", "--tier=exact", "--kernel", self.kernel(word),
                      "--junit=j.xml", "--markdown=m.md", *args)
        return re.findall(r"(?m)^not ok .*", self.done.stdout)

    def test_a_splat_or_a_panic_after_the_last_check_is_not_ok(self):
        for word in ("latewarn", "latepanic"):
            with self.subTest(word):
                self.assertEqual(self.stress(1, word), ["not ok 10 kernel-log-clean"])
                self.assertEqual(self.junit(), {"kernel-log-clean": "failure", "stress": "failure"})
                self.assertIn("| kernel-log-clean | fail |", (self.tmp / "m.md").read_text())

    def test_every_headline_counts_the_skips(self):
        self.assertEqual(self.stress(0, "skipping"), [])
        headline = ": pass, with 9 of 10 checks skipped\n"
        self.assertIn("# verdict" + headline, self.done.stdout)
        self.assertIn("# SKIPPED, and so not tested: young-and-old, huge-pages", self.done.stdout)
        self.assertIn(headline, (self.tmp / "m.md").read_text().splitlines(True)[0])
        self.stress(0, "healthy", "--matrix=lab.append=mood=unfit,quiet")
        self.assertIn("# verdict: pass, with 1 of 2 cells skipped and 10 of 20 checks skipped\n",
                      self.done.stdout)

    def test_fail_if_skipped_holds_in_the_lab_and_for_a_whole_cell(self):
        self.assertEqual(len(self.stress(3, "skipping", "--fail-if-skipped")), 9)
        [line] = self.stress(3, "healthy", "--fail-if-skipped",
                             "--matrix=lab.append=mood=unfit,quiet")
        self.assertIn("not ok 1 lab.append=mood=unfit # ERROR invalid", line)

    def test_a_kernel_in_use_outlasts_another_commands_build(self):
        kernel = self.kvmpress(0, "build", "linux")
        self.commit("second")
        qemu = Path(self.env["XDG_CACHE_HOME"]) / "qemu-system-x86_64"
        qemu.write_text(qemu.read_text().replace(
            "\nexec ", f"\n{SANITIZED}/kvmpress build linux 3>&-; exec "))
        self.env["KVMPRESS_BUILD_CACHE_GB"] = "0"
        self.kvmpress(0, "stress", "--tier=exact", "--kernel", kernel, "--matrix=lab.append=a,b")

    def test_a_qemu_that_is_ended_from_outside_is_an_error(self):
        for word, cause in (("killed", "was killed by SIGKILL"), ("terminated", "told to quit")):
            [line] = self.stress(5, word)
            self.assertRegex(line, f"not ok 3 eviction # ERROR error: .*{cause}")


class Series(Scripted):
    def series(self, code, *args, **options):
        return self.kvmpress(code, "series", "linux", "HEAD~1..", "-o", "out", *args, **options)

    def test_a_harmless_patch_passes_in_every_view(self):
        self.commit("second")
        self.assertRegex(self.series(0, GATE, "--junit=j.xml", "--markdown=m.md"),
                         r"^kvmpress \S+: pass, and 1 of 1 changed line ran Base")
        self.assertEqual(self.junit(), {})
        self.assertRegex((self.tmp / "m.md").read_text(), "^### kvmpress series: pass, and 1 of 1")

    def boots_of_a_push(self, code, word, *args, base="HEAD~1"):
        """Returns the page, and how often the base was booted."""
        (self.tmp / "boots").write_text("")
        self.commit(word)
        page = self.kvmpress(code, "series", "linux", f"{base}..", "--reuse-base", GATE, *args)
        return page, sum(mood != word for mood in self.boots())

    def test_the_bases_runs_are_reused_only_with_the_same_inputs(self):
        self.assertEqual(self.boots_of_a_push(0, "second")[1], 5)
        page, boots = self.boots_of_a_push(1, "slow", base="HEAD~2")
        self.assertEqual((boots, len(self.boots())), (0, 5))
        self.assertIn("+50.00%", page)
        self.assertEqual(self.boots_of_a_push(0, "third", "--seed=1", base="HEAD~3")[1], 1)
        self.assertEqual(self.boots_of_a_push(0, "fourth", "--no-reclaim")[1], 3)
        with open(shutil.which("qemu-system-x86_64", path=self.env["PATH"]), "a") as qemu:
            qemu.write("\n")
        self.assertEqual(self.boots_of_a_push(0, "fifth", "--no-reclaim", base="HEAD~2")[1], 3)

    def test_a_base_that_has_failed_is_not_reused(self):
        (self.tmp / "once-first").write_text("broken")
        self.boots_of_a_push(0, "second", "--no-reclaim")
        page, boots = self.boots_of_a_push(0, "third", "--no-reclaim", base="HEAD~2")
        self.assertEqual(boots, 1)
        self.assertNotIn("fix", page)

    def test_a_run_that_cannot_be_kept_to_be_reused_still_counts(self):
        Path(self.env["XDG_CACHE_HOME"], "kvmpress/builds/runs/lock").mkdir(parents=True)
        self.commit("second")
        self.series(0, "--reuse-base", "--no-cost", saying=["warning: cannot keep this run"])

    def test_more_refaults_are_on_the_page_and_fail_the_gate(self):
        self.commit("blind")
        page = self.series(1, GATE, "--junit=j.xml")
        self.assertIn("Refaults on x86_64, in the scenario reclaim-quality: hot +69.00% (worse).",
                      page)
        self.assertEqual(self.junit()["hot.refaults: patched"], "failure")
        self.assertIn("+69.00% (worse)", self.series(0))
        self.assertNotIn("Refaults", self.series(0, GATE, "--no-reclaim"))

    def test_a_tip_that_warns_or_panics_after_its_last_check_fails(self):
        for word in ("latewarn", "latepanic"):
            with self.subTest(word):
                self.commit("healthy", word)
                shutil.rmtree(self.tmp / "out", ignore_errors=True)
                self.assertRegex(self.series(1), r": fail, .* On x86_64, .* fails kernel-log-clean")
                self.series(1, "--junit=j.xml")
                self.assertEqual(self.junit()["kernel-log-clean"], "failure")

    def test_mostly_skipped_checks_are_invalid(self):
        self.commit("skipping")
        self.toy.edit("mm/evict.c", "first", "second", "Evict")
        self.assertRegex(self.series(3, "--no-cost"), ": invalid, .* with 9 of 10 checks skipped")

    def test_the_same_kernel_twice_is_invalid(self):
        (self.toy.folder / "README").write_text("Words\n")
        self.toy.git("add", "README")
        self.toy.git("commit", "-m", "Explain")
        self.assertIn("build the same kernel", self.series(3))
        self.assertEqual(len(self.boots()), 2)

    def test_a_killed_qemu_is_an_error_and_runs_again(self):
        self.commit("second")
        (self.tmp / "once-second").write_text("killed")
        self.series(5, "--no-cost", saying=["killed by SIGKILL", "same command"])
        self.series(0, "--no-cost")
        self.assertEqual(self.boots(), ["first", "killed", "second"])

    def test_what_the_crashed_base_never_reached_is_not_blamed_on_the_patch(self):
        self.commit("crashing", "broken")
        self.assertIn("The base gave no verdict on it", self.series(3, "--no-cost"))
        self.series(125, "--no-cost", "--bisect")

    def test_a_base_that_crashes_in_aging_cost_is_invalid_and_a_tip_fails(self):
        self.commit("costcrash", "second")
        self.assertIn("the base fails, so no change can be blamed", self.series(3))
        self.commit("costcrash")
        shutil.rmtree(self.tmp / "out")
        self.assertIn("failed: the lab crashed", self.series(1))

    def test_a_later_error_does_not_hide_a_failure(self):
        self.commit("broken", "killed")
        page = self.kvmpress(1, "series", "linux", "HEAD~2..", "--each")
        self.assertRegex(page, "patch 1/2 .* fails discard.* The rest was not done: .* SIGKILL")

    def test_two_that_start_together_get_a_folder_each(self):
        self.commit("second")
        both = [self.start(SANITIZED / "kvmpress", "series", "linux", "HEAD~1..", "--no-cost",
                           env=self.env, cwd=self.tmp) for _ in range(2)]
        for process in both:
            self.assertExit(self.finish(process, 600), 0)
        self.assertEqual(len(list(self.tmp.glob("kvmpress-results/*/mail.txt"))), 2)

    def test_a_small_cache_keeps_both_kernels(self):
        self.commit("second")
        self.env["KVMPRESS_BUILD_CACHE_GB"] = "0"
        self.assertIn("Judged: 1 same", self.series(0))

    def test_the_page_names_an_option_that_did_not_take_and_an_edit_ends_resuming(self):
        self.commit("second")
        (self.tmp / "mine").write_text("CONFIG_UNKNOWN=y\n")
        for _ in range(2):
            self.assertIn("options that did not take: CONFIG_UNKNOWN is not in this source",
                          self.series(0, "--no-cost", "--config=mine"))
        (self.tmp / "mine").write_text("CONFIG_KSM=y\n")
        self.series(2, "--no-cost", "--config=mine", saying=["started with other"])

    def test_a_bug_that_the_topic_merged_from_its_base_is_not_the_topics(self):
        self.toy.git("branch", "-M", "master")
        self.toy.git("checkout", "-b", "topic")
        self.toy.edit("mm/evict.c", "first", "second", "Evict")
        self.toy.git("checkout", "master")
        self.commit("broken")
        self.toy.git("checkout", "topic")
        self.toy.git("merge", "master")
        self.assertIn("the base fails discard too",
                      self.kvmpress(3, "series", "linux", "master..topic", "--no-cost"))

    def test_results_inside_a_plain_source_can_be_resumed(self):
        self.commit("second")
        (self.tmp / "fix").write_text(self.toy.git("format-patch", "-1", "--stdout"))
        self.toy.git("reset", "--hard", "HEAD~1")
        shutil.rmtree(self.toy.folder / ".git")
        for _ in range(2):
            self.kvmpress(0, "series", "linux", "--patch=fix", "--no-cost", "-o", "linux/out")
        self.assertEqual(self.boots(), ["first", "second"])

    def test_one_run_a_side_is_refused_before_the_first_build(self):
        self.commit("second")
        self.series(2, GATE, "--runs=1", saying=["could never be decided"])
        self.assertNotIn("building", self.done.stderr)


class Ab(Scripted):
    def command(self, *args):
        return "ab", "aging-cost", "--kernel=a", "--kernel=b", GATE, "-o", "out", *args

    def ab(self, code, *args, **options):
        return self.kvmpress(code, *self.command(*args), **options)

    def test_a_rebuilt_kernel_is_refused_and_named(self):
        self.kernel("first", "a")
        self.kernel("second", "b")
        self.ab(0, "--junit=j.xml")
        self.kernel("slow", "b")
        self.ab(2, "--junit=j.xml", saying=["the kernel b has changed since the runs in out"])
        self.assertEqual((self.done.stdout, self.junit()), ("", {"ab": "error"}))
        self.kernel("second", "b")
        self.ab(0)
        self.assertEqual(len(self.boots()), 4)

    def test_so_is_one_that_is_rebuilt_between_two_runs(self):
        self.kernel("first", "a")
        self.kernel("slow")
        self.kernel("second", "b")
        qemu = Path(self.env["XDG_CACHE_HOME"]) / "qemu-system-x86_64"
        qemu.write_text(qemu.read_text().replace("\nexec ", "\ncp -r slow/. b; exec "))
        self.ab(2, saying=["the kernel b has changed"])
        self.assertEqual(self.boots(), ["first"])

    def test_a_base_that_crashes_alone_cannot_be_bisected(self):
        self.kernel("costcrash", "a")
        self.kernel("second", "b")
        self.ab(3, saying=["the base fails"])
        self.ab(125, "--bisect")

    def test_with_one_kernel_a_crash_of_either_side_fails(self):
        self.kvmpress(1, "ab", "aging-cost", "--kernel", self.kernel("first"), "--bisect",
                      "--vary=lab.append=mood=costcrash", "--vary=lab.append=quiet")

    def test_an_early_stop_replaces_a_green_junit_file_and_can_be_resumed(self):
        self.kernel("first", "a")
        self.kernel("second", "b")
        (self.tmp / "j.xml").write_text('<testsuites time="1"/>')
        (self.tmp / "once-second").write_text("killed")
        self.ab(5, "--junit=j.xml")
        self.assertEqual(self.junit(), {"ab": "error"})
        self.assertIn("killed by SIGKILL", (self.tmp / "j.xml").read_text())
        self.assertIn("verdict: pass, with 1 of 5 runs left out", self.ab(0, "--junit=j.xml"))
        self.assertEqual(self.junit(), {})

    def test_so_does_sigkill(self):
        self.kernel("first", "a")
        self.kernel("second", "b")
        (self.tmp / "j.xml").write_text('<testsuites time="1"/>')
        ab = self.start(SANITIZED / "kvmpress", *self.command("--junit=j.xml", "--runs=100"),
                        env=self.env, cwd=self.tmp)
        wait_for((self.tmp / "boots").exists, "the first boot", 120)
        ab.kill()
        self.assertEqual(self.junit(), {"ab": "error"})

    def test_a_gate_that_can_never_be_decided_boots_nothing(self):
        vary = ["--vary=host.lru_gen=y", "--vary=host.lru_gen=n", "--dry-run", GATE]
        for args, code in ((["smoke"], 2), (["aging-cost", "--runs=1"], 2),
                           (["aging-contention"], 2), (["smoke", "--metric=*.latency_p99_ms"], 2),
                           (["aging-cost", "--set=scenario.judge=locks.host.pswpin"], 2),
                           (["aging-cost"], 0), (["smoke", "--kvm"], 0),
                           (["smoke", "--metric=*.mmu_lock.aging.*"], 0),
                           (["smoke", "--set=scenario.judge=read.misses"], 0)):
            with self.subTest(args):
                self.kvmpress(code, "ab", *args, *vary, saying=["never be decided"] * (code == 2))


class Outputs(Scripted):
    def test_none_replaces_an_input_or_another(self):
        tree = self.kernel("first")
        image = f"{tree}/arch/x86/boot/bzImage"
        (self.tmp / "link").symlink_to(image)
        (self.tmp / "mine").write_text("[phase read]\ntouch = read\n[guest]\nkind = bare\n")
        (self.tmp / "samples").write_text("label,metric,value\na,m,1\nb,m,2\n")
        (self.tmp / "fix").write_text("diff\n")
        before = {path: path.read_bytes() for path in self.tmp.rglob("*") if path.is_file()}
        for line in (f"stress --tier=exact --junit {image} --kernel {image}",
                     f"stress --tier=exact --markdown link --kernel {tree}",
                     f"stress --tier=exact --markdown {tree}/.config --kernel {tree}",
                     f"run mine --kernel {tree} --junit mine",
                     f"run mine --kernel {tree} -o out --junit out/result.json",
                     "compare x=samples --junit samples", "report samples --html ./samples",
                     "compare samples --junit new --markdown new",
                     "series linux --patch fix --markdown fix",
                     "series linux --patch fix --markdown linux/Makefile"):
            with self.subTest(line):
                self.kvmpress(2, *line.split())
                self.assertRegex(self.done.stderr, "would overwrite|two reports")
        self.assertEqual({path: path.read_bytes() for path in self.tmp.rglob("*")
                          if path.is_file()}, before)

    def test_a_report_may_lie_in_the_build_tree_and_has_the_runs_time(self):
        tree = self.kernel("first")
        for out in "ab":
            self.kvmpress(0, "stress", "--tier=exact", "--kernel", tree, "-o", out,
                          "--junit", f"{tree}/j.xml", "--markdown", f"{tree}/m.md")
        seconds = json.loads((self.tmp / "b/result.json").read_text())["seconds"]
        root = ElementTree.parse(self.tmp / tree / "j.xml").getroot()
        self.assertEqual((root.find(".//testcase").get("time"), float(root.get("time"))),
                         ("2", max(seconds, 20)))
