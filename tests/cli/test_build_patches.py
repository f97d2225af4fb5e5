"""--patch gives exactly the author's patches, in order and at the right paths, or exit 2."""
import shlex

from cli.test_build import ToyCase
from cli.toy_kernel import AGE
from support import SANITIZED, run


def diff(name, old, new, prefixes=("a/", "b/")):
    before, after = (f"{prefix}mm/{name}.c" for prefix in prefixes)
    return (f"--- {before}\n+++ {after}\n@@ -1,4 +1,4 @@\n const char *{name}(void)\n {{\n"
            f'-\treturn "{old} of {name}";\n+\treturn "{new} of {name}";\n }}\n')


ONE, TWO = diff("age", "first", "second"), diff("age", "second", "third")
OTHER = diff("evict", "first", "other")


def mail(number, subject, body="", parent=None, sender="author", more=""):
    more += f"In-Reply-To: <{parent}@example.org>\n" if parent is not None else ""
    return (f"From mboxrd@z Thu Jan  1 00:00:00 1970\nFrom: A <{sender}@example.org>\n"
            f"Message-Id: <{number}@example.org>\n{more}Subject: {subject}\n\nWords.\n\n"
            f"---\n{body}\n")


FIRST, SECOND = mail(1, "[PATCH 1/2] a", ONE), mail(2, "[PATCH 2/2] b", TWO, 1)
ALONE = mail(1, "[PATCH] a", ONE)


class PatchCase(ToyCase):
    def save(self, files):
        for name, text in files.items():
            (self.tmp / name).parent.mkdir(parents=True, exist_ok=True)
            (self.tmp / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def check_words(self, cases):
        for name, (text, *words) in cases.items():
            with self.subTest(name):
                self.save({"input": text})
                self.assertEqual(self.words("--patch=input"), words)

    def check_refusals(self, cases):
        for name, (text, complaint) in cases.items():
            with self.subTest(name):
                self.save({"input": text})
                self.refuse(2, "--patch=input", saying=[complaint])


class Mails(PatchCase):
    def test_a_series_needs_no_b4_and_no_reply_is_part_of_it(self):
        self.hide("b4")
        replies = {subject: (mail(9, subject, OTHER, 1, "reviewer") + ALONE, "second", "first")
                   for subject in ("[EXT] Re: [PATCH] a", "AW: [PATCH] a", "RE: an idea",
                                   "=?utf-8?b?5Zue5aSN77ya?= [PATCH] a")}
        self.check_words(replies | {
            "a subject in a reply's body": (
                ALONE + mail(9, "Re: [PATCH] a", OTHER, 1).replace("Words.", "Subject: [PATCH] z"),
                "second", "first"),
            "bare numbers": (mail(2, "[2/2] b", TWO, 1) + mail(1, "[1/2] a", ONE),
                             "third", "first"),
            "a number in a title": (mail(1, "[PATCH] a [0/2]", ONE), "second", "first"),
            "one mail of a series": (FIRST, "second", "first"),
            "no last newline": (ONE.rstrip(), "second", "first"),
            "pasted whole": (mail(1, "[PATCH] a") + f"From {'0' * 40} Mon Sep 17 00:00:00 2001\n"
                             f"Subject: [PATCH] a\n\n{ONE}", "second", "first"),
            "forwarded": (mail(1, "Fwd: [PATCH] a", ONE), "second", "first")})
        self.save({"input": FIRST + FIRST + SECOND})
        self.refuse(4, "--patch=input", saying=["apt-get install b4"])

    def test_the_newest_version_is_taken_once(self):
        self.env["HOME"] = str(home := self.folder())
        newer = mail(4, "[PATCH v2 1/2] a", ONE) + mail(5, "[PATCH v2 2/2] b", TWO, 4)
        self.check_words({
            "two versions": (mail(1, "[PATCH] a", OTHER) + mail(2, "[PATCHv2] z", ONE, 1),
                             "second", "first"),
            "a shorter series": (newer + FIRST.replace("/2", "/3")
                                 + mail(3, "[PATCH 3/3] c", OTHER, 1), "third", "first"),
            "an old one twice": (2 * mail(1, "[PATCH] a", OTHER) + mail(2, "[PATCH v2] a", ONE),
                                 "second", "first"),
            "a resend": (ALONE + mail(2, "[PATCH RESEND] a", ONE), "second", "first"),
            "a series resent": (FIRST + SECOND + newer.replace("v2", "RESEND"), "third", "first"),
            "a mail twice": (FIRST + FIRST + SECOND, "third", "first")})
        self.assertIn("a second copy, so left out: [PATCH 1/2] a", self.done.stderr)
        self.assertEqual(list(home.iterdir()), [])

    def test_what_is_incomplete_or_ambiguous_is_refused(self):
        stale = 'MIME-Version: 1.0\nContent-Type: multipart/signed; boundary="gone"\n'
        apart = "not of one series"
        self.check_refusals({
            "a gap": (mail(1, "[PATCH 1/3] a", ONE) + mail(3, "[PATCH 3/3] c", OTHER, 1), "2/3"),
            "no end": (mail(0, "[PATCH 0/2] all") + FIRST, "lacks patch 2/2"),
            "past the end": (FIRST + SECOND + mail(3, "[PATCH 3/2] c", OTHER, 1), "past the end"),
            "a stale header": (mail(1, "[PATCH 1/2] a", ONE, more=stale)
                               + mail(2, "[PATCH 2/2] b", OTHER, 1), 'diff in "[PATCH 1/2] a"'),
            "no diff": (mail(1, "[PATCH] a") + mail(2, "[PATCH] z", OTHER), 'diff in "[PATCH] a"'),
            "cut short": ("--- /dev/null\n+++ b/mm/new.c\n@@ -0,0 +1 @@\n+int ne", "damaged"),
            "only a newer cover": (FIRST + SECOND + mail(3, "[PATCH v2 0/2] all"), "lacks the"),
            "part of a newer version": (FIRST + SECOND + mail(3, "[PATCH v2 1/2] a", ONE, 1),
                                        "lacks patch 2/2"),
            "a new version of one": (FIRST + SECOND + mail(3, "[PATCH v2] a", ONE, 1), apart),
            "a reviewer's version": (ALONE + mail(2, "[PATCH v2] a", OTHER, 1, "reviewer"), apart),
            "an unrelated version": (ALONE + mail(2, "[PATCH v2] z", OTHER), apart),
            "a resend that differs": (ALONE + mail(2, "[PATCH RESEND] a", OTHER), apart),
            "halves of two series": (FIRST + mail(8, "[PATCH 2/2] z", OTHER, 7), apart),
            "a reply under a new name": (ALONE + mail(2, "an idea", OTHER, 1), "order is unknown"),
            "a series and a patch": (FIRST + SECOND + mail(3, "[PATCH] z", OTHER), "no number"),
            "joined mails": (ALONE + mail(2, "Re: [PATCH] a", OTHER, 1).split("\n", 1)[1],
                             "no mbox")})

    def test_format_patch_needs_no_numbers_and_may_be_given_file_by_file(self):
        self.hide("b4")
        self.commit_two()
        self.save({"input": self.toy.git("format-patch", "--stdout", "-N", "--thread", "-2")})
        files = self.toy.git("format-patch", "--cover-letter", "-2", "-o", self.tmp / "all").split()
        for args in (["input"], files):
            self.assertEqual(self.words("--rev=HEAD~2", "--patch", *args), ["third", "first"])

    def test_a_maildir_is_read(self):
        self.save({"box/cur/1:2,S": SECOND.split("\n", 1)[1], "box/new/2": FIRST.split("\n", 1)[1],
                   "box/tmp/3": OTHER})
        self.assertEqual(self.words("--patch=box"), ["third", "first"])

    def test_no_file_of_a_folder_is_passed_over_in_silence(self):
        self.save({"all/1.diff": ONE, "all/2.diff": TWO, "all/README": "Hello\n"})
        self.assertEqual(self.words("--patch=all"), ["third", "first"])
        self.assertIn("left out: all/README", self.done.stderr)
        self.save({"all/3.diff": OTHER.encode("utf-16")})
        self.refuse(2, "--patch=all", saying=["all/3.diff", "UTF-16"])

    def test_standard_input_and_pipes_are_read(self):
        self.save({"input": FIRST + SECOND, "mine": "CONFIG_KSM=y\n"})
        kernel = self.build("--patch=input", "--config=mine")
        build = shlex.join([str(SANITIZED / "kvmpress"), "build", str(self.toy.folder)])
        for line in (f"gzip <input | {build} --patch - --config <(cat mine)",
                     f"{build} --patch <(cat input) --config - <mine"):
            done = run("bash", "-c", line, env=self.env, cwd=self.tmp)
            self.assertEqual(done.stdout, f"{kernel}\n", done.stderr)
        self.refuse(2, "--patch", "-", saying=["standard input holds no patch"])


class Quilt(PatchCase):
    def test_the_series_file_says_which_patches_and_in_what_order(self):
        self.save({"q/series": "# mine\r\nz.patch # why\r\n\r\n#b.patch\r\nsub/a.patch -p2",
                   "q/z.patch": ONE, "q/b.patch": OTHER,
                   "q/sub/a.patch": diff("age", "second", "third", ("x/a/", "x/b/"))})
        for name in ("q", "q/series"):
            self.assertEqual(self.words("--patch", name), ["third", "first"])
            self.assertIn("left out: b.patch", self.done.stderr)

    def test_a_line_that_cannot_be_followed_is_named(self):
        for line, complaint in (("gone.patch", 'series:2: there is no file "gone.patch"'),
                                ("b.patch -R", 'series:2: "-R"')):
            self.save({"q/series": f"a.patch\n{line}\n", "q/a.patch": ONE, "q/b.patch": OTHER})
            self.refuse(2, "--patch=q", saying=[complaint])


class Paths(PatchCase):
    def adding(self, path):
        return f"--- /dev/null\n+++ {path}\n@@ -0,0 +1 @@\n+int new;\n"

    def tree_after(self, text):
        self.save({"input": text})
        return (self.build("--rev=base", "--patch=input") / "origin").read_text().split()[0]

    def test_a_patch_that_adds_a_file_that_exists_does_not_apply(self):
        self.toy.commit("Add", {"mm/new.c": "int new;\n"})
        self.check_refusals({
            "git's": (self.toy.git("format-patch", "--stdout", "-1"), "has it already"),
            "plain": (self.adding("b/mm/age.c"), "mm/age.c: already exists")})

    def test_every_kind_of_change_goes_to_its_path_with_or_without_a_prefix(self):
        self.toy.commit("More", {"mm/spare.c": AGE, "spare.c": AGE, "mm/Kbuild": ""})
        self.toy.git("tag", "base")
        for files in ({"mm/new.c": "int new;\n"}, {"new/n\u00e9w file.c": "int new;\n"},
                      {"mm/spare.c": None}, {"mm/spare.c": None, "mm/moved.c": AGE},
                      {"mm/Kbuild": "new\n"}):
            self.toy.git("reset", "--hard", "base")
            self.toy.commit("Change", files)
            tree = self.toy.git("rev-parse", "HEAD^{tree}").strip()
            for option in ("--no-prefix", "--src-prefix=old/"):
                with self.subTest(f"{files} {option}"):
                    self.assertEqual(self.tree_after(self.toy.git("diff", option, "base")), tree)

    def test_a_diff_that_is_not_gits_finds_its_level_in_the_tree(self):
        self.toy.git("tag", "base")
        self.toy.commit("Add", {"mm/new.c": "int new;\n"})
        for path in ("mm/new.c", "b/mm/new.c", "linux/mm/new.c\t2024-01-01 00:00:00"):
            with self.subTest(path):
                self.assertEqual(self.tree_after(self.adding(path)),
                                 self.toy.git("rev-parse", "HEAD^{tree}").strip())
        self.check_words({prefix: (diff("age", "first", "second", [prefix] * 2), "second", "first")
                          for prefix in ("", "./", "linux/")})

    def test_paths_that_could_be_read_in_two_ways_are_refused(self):
        self.check_refusals({
            "a new folder or a prefix": (self.adding("linux/new.c"), "where its paths start"),
            "one prefix twice": ("diff --git linux/mm/new.c linux/mm/new.c\nnew file mode 100644\n"
                                 + self.adding("linux/mm/new.c"), "where its paths start"),
            "both kinds": (ONE + self.adding("mm/new.c"), "and paths without")})
