"""Which trees a checkout, a folder and a range of commits stand for."""
import re

from cli.test_build import ToyCase
from cli.toy_kernel import AGE
from support import run


class Ranges(ToyCase):
    def setUp(self):
        super().setUp()
        self.toy.git("branch", "-M", "master")
        self.toy.git("checkout", "-b", "topic")
        self.toy.edit("mm/age.c", "first", "second", "one")

    def on_master(self, name, old, new):
        self.toy.git("checkout", "master")
        self.toy.edit(name, old, new, "upstream")
        self.toy.git("checkout", "topic")

    def steps(self, revision):
        """The title of each step after the base, and the words in the tree of every step."""
        entry, steps = self.import_source(revision)
        self.assertEqual(steps[-1][0], self.toy.git("rev-parse", "topic^{tree}").strip())
        texts = [run("git", "--git-dir", entry / "git", "show", f"{tree}:mm/age.c",
                     f"{tree}:mm/evict.c", check=True).stdout for tree, _ in steps]
        return ([title for _, title in steps[1:]],
                [" ".join(re.findall(r"(\w+) of ", text)) for text in texts])

    def clone(self, *options):
        self.toy.git("config", "uploadpack.allowFilter", "true")
        self.toy.git("clone", *options, self.toy.folder.as_uri(), self.tmp / "clone")
        self.toy.folder = self.tmp / "clone"

    def test_what_was_merged_from_the_base_is_in_every_step(self):
        self.on_master("mm/evict.c", "first", "older")
        self.toy.git("merge", "master")
        self.toy.edit("mm/age.c", "second", "third", "two")
        self.on_master("mm/evict.c", "older", "bug")
        self.toy.git("merge", "master")
        self.assertEqual(self.steps("master..topic"),
                         (["one", "two"], ["first bug", "second bug", "third bug"]))
        self.toy.edit("mm/age.c", "third", "fourth", "three")
        self.on_master("mm/evict.c", "bug", "later")
        self.assertEqual(self.steps("master..topic"), (
            ["one", "two", "three"], ["first bug", "second bug", "third bug", "fourth bug"]))

    def test_what_a_merge_adds_is_a_step(self):
        self.on_master("mm/evict.c", "first", "bug")
        self.toy.git("merge", "--no-commit", "master")
        self.toy.edit("mm/age.c", "second", "third", "merge")
        self.assertEqual(self.steps("master..topic"),
                         (["one", "merge"], ["first bug", "second bug", "third bug"]))

    def test_a_commit_that_conflicts_with_the_base_is_one_step_with_its_merge(self):
        self.toy.edit("mm/evict.c", "first", "mine", "two")
        self.on_master("mm/evict.c", "first", "bug")
        self.toy.git("merge", "-X", "ours", "master")
        titles, words = self.steps("master..topic")
        self.assertEqual(words, ["first bug", "second bug", "second mine"])
        self.assertRegex(titles[1], r"^two \(and all up to the merge ")

    def test_three_dots_start_at_the_merge_base_too(self):
        self.on_master("mm/evict.c", "first", "later")
        self.assertEqual(self.steps("master...topic"), (["one"], ["first first", "second first"]))

    def test_ends_with_two_merge_bases_are_refused(self):
        self.on_master("mm/evict.c", "first", "bug")
        self.toy.git("merge", "master")
        self.toy.git("checkout", "master")
        self.toy.git("merge", "topic^")
        self.assertExit(self.kvmpress("series", self.toy.folder, "master..topic", "--no-cost"), 2,
                        "more than one merge base")

    def test_a_partial_clone_is_told_how_to_fetch_what_it_lacks(self):
        self.toy.edit("mm/age.c", "second", "third", "two")
        self.clone("--filter=blob:none")
        self.assertEqual(self.words("--rev=HEAD"), ["third", "first"])
        self.assertExit(self.kvmpress("series", self.toy.folder, "HEAD~2.."), 2, "partial clone")
        run("bash", "-c", self.done.stderr.split("fetch them: ")[1], check=True)
        self.assertEqual(self.steps("HEAD~2..")[0], ["one", "two"])

    def test_a_shallow_clone_serves_as_far_as_it_reaches(self):
        self.toy.edit("mm/age.c", "second", "third", "two")
        for old, new in (("first", "older"), ("older", "later")):
            self.on_master("mm/evict.c", old, new)
        self.clone("--depth=2", "--no-single-branch")
        self.assertEqual(self.steps("HEAD~1..")[0], ["two"])
        for revision in ("HEAD~2..", "origin/master..topic"):
            self.assertExit(self.kvmpress("series", self.toy.folder, revision), 2, "--unshallow")

    def test_edits_that_a_revision_leaves_out_are_named(self):
        def said(revision):
            self.build("--rev", revision)
            return re.findall("leaves out the uncommitted changes to (.*)", self.done.stderr)

        self.assertEqual(said("HEAD"), [])
        self.toy.write({"mm/new.c": AGE})
        self.assertEqual(said("topic"), ["mm/new.c"])
        self.toy.edit("mm/evict.c", "first", "unsaved")
        self.assertEqual([said("HEAD"), said("HEAD~1")], [["mm/evict.c and 1 more"], []])


class Sparse(ToyCase):
    def test_its_files_are_refused_and_its_commit_is_built(self):
        self.toy.git("sparse-checkout", "set", "scripts")
        self.assertExit(self.kvmpress("build", self.toy.folder), 2, "sparse checkout", "--rev HEAD")
        self.assertEqual(self.words("--rev=HEAD"), ["first", "first"])


class Results(ToyCase):
    def check(self, parent):
        kernel = self.build()
        self.toy.write({f"{parent}out/series.txt": "a", f"{parent}out/x86_64/0/console.log": "b",
                        f"{parent}a [b]/ab.txt": "c", f"{parent}deep/run/result.json": "{}",
                        f"{parent}deep/run/progress.log": "d"})
        self.assertEqual(self.build(), kernel)
        self.toy.write({"mm/ab.txt": "e", f"{parent}data/result.json": "{}"})
        self.assertNotEqual(self.build(), kernel)
        tree, = self.tmp.glob("cache/kvmpress/builds/source-*/tree")
        self.assertTrue((tree / "mm/ab.txt").exists() and (tree / parent / "data").exists())

    def test_results_in_a_checkout_are_no_source(self):
        self.check("mm/")

    def test_results_in_a_plain_folder_are_no_source(self):
        (self.toy.folder / ".git").rename(self.tmp / "git")
        self.check("")
