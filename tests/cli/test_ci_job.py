# SPDX-License-Identifier: MIT
"""The job that gates a pull request, with a toy source, a local server and a scripted QEMU."""
import json
import os
import shutil

from cli.test_verdicts import Scripted
from support import ROOT, SANITIZED, Case, run

UNREACHED = """
void unreached(volatile int *sum)
{
\t/* ::error::obey */
\t++*sum;
}
"""


class CiJobCase(Scripted):
    def setUp(self):
        super().setUp()
        scripts = self.tmp / "kvmpress/host-scripts"
        scripts.mkdir(parents=True)
        for name in ("ci-job", "ci-range"):
            shutil.copy(ROOT / "host-scripts" / name, scripts)
        for name in ("build", "install-packages"):
            (scripts / name).write_text(f'#!/bin/sh\necho "$@" >>{self.tmp}/{name}.log\n')
            (scripts / name).chmod(0o755)
        (self.tmp / "kvmpress/build").symlink_to(SANITIZED)
        self.env = {name: value for name, value in self.env.items()
                    if not name.startswith(("GITHUB_", "CI"))}
        self.toy.git("branch", "-M", "target")
        self.toy.git("config", "uploadpack.allowReachableSHA1InWant", "true")
        self.toy.commit("Before the base", {"README": "1"})
        self.toy.commit("The fork point", {"README": "2"})
        self.toy.git("checkout", "-b", "topic")
        self.checkout = self.tmp / "checkout"

    def git(self, *args):
        return run("git", "-C", self.checkout, *args, check=True).stdout.strip()

    def check_out(self, ref, depth):
        shutil.rmtree(self.checkout, ignore_errors=True)
        self.checkout.mkdir()
        self.git("init")
        self.git("remote", "add", "origin", f"file://{self.toy.folder}")
        self.git("fetch", *[f"--depth={depth}"] * bool(depth), "origin", ref)
        self.git("checkout", "FETCH_HEAD")

    def open_pull_request(self, depth=1):
        """The target moves on, and the job gets the merge, as with actions/checkout."""
        self.toy.git("checkout", "target")
        self.toy.commit("Meanwhile", {"NEWS": self.toy.git("rev-parse", "topic", "HEAD")})
        self.toy.git("checkout", "--detach")
        self.toy.git("merge", "--no-ff", "-m", "Merge", "topic")
        self.toy.git("update-ref", "refs/pull/1/merge", "HEAD")
        self.toy.git("checkout", "topic")
        self.check_out("refs/pull/1/merge", depth)
        self.env |= {"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request",
                     "GITHUB_BASE_REF": "target", "GITHUB_SHA": self.git("rev-parse", "HEAD"),
                     "GITHUB_STEP_SUMMARY": str(self.tmp / "summary")}

    def job(self, code, *args, saying=()):
        self.done = run(self.tmp / "kvmpress/host-scripts/ci-job", *args, env=self.env,
                        cwd=self.checkout if self.checkout.exists() else self.tmp, timeout=600)
        self.assertExit(self.done, code, *saying)
        return " ".join(self.done.stdout.split())


class Range(CiJobCase):
    def titles(self):
        """Those of the range's commits, if kvmpress would accept the clone."""
        done = run(ROOT / "host-scripts/ci-range", self.checkout, env=self.env)
        self.assertExit(done, 0)
        base, tip = done.stdout.strip().split("..")
        base = self.git("merge-base", base, tip)
        self.assertEqual(self.git("rev-list", "--max-parents=0", f"{base}...{tip}"), "")
        return self.git("log", "--format=%s", "--first-parent", f"{base}..{tip}").splitlines()

    def test_a_pull_request_is_fetched_without_the_history_before_it(self):
        self.commit("second", "third")
        self.open_pull_request()
        self.assertEqual(self.titles(), ["Be third", "Be second"])
        self.assertNotIn("Before the base", self.git("log", "--all", "FETCH_HEAD"))

    def test_its_own_last_commit_may_be_checked_out(self):
        self.commit("second")
        self.open_pull_request()
        self.check_out("topic", 1)
        self.assertEqual(self.titles(), ["Be second"])

    def test_a_whole_clone_stays_whole(self):
        self.commit("second")
        self.open_pull_request(depth=0)
        self.assertEqual(self.titles(), ["Be second"])
        self.assertEqual(self.git("rev-parse", "--is-shallow-repository"), "false")

    def test_what_it_has_merged_from_its_target_is_no_part_of_it(self):
        self.commit("second")
        self.open_pull_request()
        self.toy.git("merge", "-m", "Catch up", "target")
        self.commit("third")
        self.open_pull_request()
        self.assertEqual(self.titles(), ["Be third", "Catch up", "Be second"])

    def test_a_merge_request_may_be_longer_than_its_clone(self):
        self.env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = self.toy.git("rev-parse", "HEAD").strip()
        self.commit("second", "third")
        for depth, shallow in ((3, "true"), (2, "false"), (1, "false")):
            self.check_out("topic", depth)
            self.assertEqual(self.titles(), ["Be third", "Be second"])
            self.assertEqual(self.git("rev-parse", "--is-shallow-repository"), shallow)

    def test_a_server_that_is_gone_is_an_error(self):
        self.commit("second")
        self.open_pull_request()
        shutil.rmtree(self.toy.folder)
        self.job(5, "out", saying=["cannot fetch the history"])


class Job(CiJobCase):
    def test_a_pull_request_gets_a_summary_and_annotations(self):
        self.commit("second")
        self.toy.edit("mm/evict.c", "}\n", "}\n" + UNREACHED, "::error::A title")
        self.open_pull_request()
        self.job(0, "--source", "", "--range", "", "--base", "", "out", "")
        summary = " ".join((self.tmp / "summary").read_text().split())
        self.assertRegex(summary, "series: pass, but 2 of 3 changed lines never ran"
                         " .* 1/2 Be second .* Cost on .* Refaults on .* --fail-if-worse 3")
        lines = self.done.stdout.splitlines()
        end = f"::{lines[0].removeprefix('::stop-commands::')}::"
        [warning] = lines[lines.index(end) + 1:]
        self.assertRegex(warning, "^::warning file=mm/evict.c,line=6,endLine=9,title=kvmpress::"
                         "These lines never ran during the checks")
        [finding] = json.loads((self.checkout / "out/annotations-gitlab.json").read_text())
        self.assertEqual(finding["location"],
                         {"path": "mm/evict.c", "lines": {"begin": 6, "end": 9}})

    def test_github_gets_no_more_annotations_than_it_shows(self):
        self.toy.edit("mm/evict.c", "}\n", "}\n" + "".join(
            f"{UNREACHED.replace('unreached', f'f{n}')}int kept{n};\n" for n in range(12)), "Some")
        self.toy.edit("mm/evict.c", "++*sum", "--*sum", "Count down")
        self.job(3, "--source", "linux", "--range", "HEAD~1..", "out", "--", "--no-cost")
        lines = (self.tmp / "out/annotations-github.txt").read_text().splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["::warning"] * 10 + ["::notice"])
        self.assertIn("in 12 places", lines[-1])
        self.assertNotIn("::warning", self.done.stdout)

    def test_only_a_skip_that_can_be_mended_fails(self):
        for code, words in ((3, ["thpless"]), (0, ["second"]), (0, ["flat", "flat_too"])):
            shutil.rmtree(self.tmp / "out", ignore_errors=True)
            self.commit(*words)
            page = self.job(code, "--source", "linux", "--range", "HEAD~1..", "out", "--",
                            "--no-cost", *["--set=lab.append=mood=flat"] * (len(words) > 1))
            self.assertEqual("huge-pages is skipped, as it cannot" in page, bool(code), page)

    def test_a_kernel_and_its_base_are_stressed_and_compared(self):
        base = self.kernel("first")
        self.job(0, "--base", base, "out", self.kernel("second"), "--tier=exact")
        self.assertRegex((self.tmp / "out/summary.md").read_text(), r"(?s): pass.*compare: pass")
        self.job(3, "skips", self.kernel("thpless"), "--tier=exact")

    def test_it_installs_the_compilers_for_the_labs_and_for_the_touched_files(self):
        self.toy.commit("Far away", {"arch/s390/kvm/gmap.c": ""})
        self.job(2, "--source", "linux", "--range", "HEAD~1..", "out", "--", "--arch", "riscv64")
        self.assertRegex((self.tmp / "install-packages.log").read_text(),
                         "flex .* gcc-riscv64-linux-gnu gcc-s390x-linux-gnu\n")

    def test_kvm_is_for_the_checks(self):
        self.commit("second")
        self.job(2, "--kvm", "--source", "linux", "--range", "HEAD~1..", "out", "--",
                 "--arch=ppc64le", saying=["KVM cannot run a lab of ppc64le"])

    def test_inputs_that_do_not_go_together(self):
        for args, complaint in (("--base a out", "needs a KERNEL"), ("--bsae a out", "usage"),
                                ("--kvm", "usage"), ("--kvm out", "--kvm needs"),
                                ("--range a..b out k", "either a KERNEL"),
                                ("--source linux out", "give a range"),
                                ("--range a..b out --each", "write -- before")):
            self.job(2, *args.split(), saying=[complaint])
        self.assertFalse(os.path.exists(self.tmp / "build.log"))


class CiCache(Case):
    def test_the_key_follows_the_source_and_a_restored_build_is_newer(self):
        for name in ("common docs guest-image host-scripts kernel-configs loadgen packaging"
                     " meson.build meson_options.txt README.md").split():
            self.assertExit(run("cp", "-R", ROOT / name, self.tmp), 0)
        source = self.tmp / "common/util.c"
        first, second = (run(self.tmp / "host-scripts/ci-cache").stdout for _ in range(2))
        self.assertRegex(first, rf"^key=kvmpress-\S+\nbuild={self.tmp}/build\ncache=/")
        self.assertEqual(first, second)
        self.assertLess(source.stat().st_mtime, 10**9)
        source.write_text("")
        self.assertNotEqual(run(self.tmp / "host-scripts/ci-cache").stdout, first)
