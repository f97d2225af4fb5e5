"""kvmpress build, and what series and selftest refuse, on a toy source. lab/ builds real ones."""
import base64
import gzip
import os
import quopri
import re
import shutil
from pathlib import Path

from cli.toy_kernel import FILES, ToyKernel
from support import SANITIZED, Case, run


class ToyCase(Case):
    files = FILES

    def setUp(self):
        super().setUp()
        self.toy = ToyKernel(self.tmp / "my linux", self.files)
        self.env = {**os.environ, "XDG_CACHE_HOME": str(self.tmp / "cache")}

    def kvmpress(self, *args):
        self.done = run(SANITIZED / "kvmpress", *args, env=self.env, cwd=self.tmp)
        return self.done

    def build(self, *args):
        self.assertExit(self.kvmpress("build", self.toy.folder, *args), 0)
        return Path(self.done.stdout.removesuffix("\n"))

    def words(self, *args):
        """What the functions of the built kernel return."""
        image = (self.build(*args) / "arch/x86/boot/bzImage").read_bytes()
        return [word.decode() for word in re.findall(rb"(\w+) of (?:age|evict)", image)]

    def import_source(self, revision):
        """The tree and the title of each step, which only series shows otherwise."""
        holder = self.tmp / "cache/kvmpress/builds/held/test"
        holder.mkdir(parents=True, exist_ok=True)
        self.done = run(SANITIZED / "import-source", holder.parent.parent, holder, "amd64",
                        self.toy.folder, revision)
        self.assertExit(self.done, 0)
        entry, *steps = self.done.stdout.splitlines()
        return Path(entry), [step.split(" ", 1) for step in steps]

    def hide(self, program):
        """Takes it off the PATH."""
        (self.tmp / "bin").mkdir()
        for path in Path("/usr/bin").iterdir():
            if path.name != program:
                (self.tmp / "bin" / path.name).symlink_to(path)
        self.env["PATH"] = str(self.tmp / "bin")

    def refuse(self, code, *args, saying=()):
        self.assertExit(self.kvmpress("build", self.toy.folder, *args), code, *saying)

    def commit_two(self):
        self.toy.edit("mm/age.c", "first", "second", "mm: age better")
        self.toy.edit("mm/age.c", "second", "third", "mm: age = best")


class Build(ToyCase):
    def snapshot(self):
        return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
                for path in self.toy.folder.rglob("*")}

    def test_files_and_revisions_are_built_and_the_checkout_is_only_read(self):
        self.commit_two()
        self.toy.edit("mm/evict.c", "first", "unsaved")
        before = self.snapshot()
        self.assertEqual(self.words(), ["third", "unsaved"])
        self.assertEqual(self.words("--rev", "HEAD~1"), ["second", "first"])
        self.assertEqual(self.snapshot(), before)

    def test_a_plain_folder_is_built(self):
        shutil.rmtree(self.toy.folder / ".git")
        self.assertEqual(self.words(), ["first", "first"])
        self.assertExit(self.kvmpress("build", self.toy.folder, "--rev=HEAD"), 2, "no git checkout")

    def test_only_what_changed_is_compiled_and_an_older_kernel_stays(self):
        first = self.build()
        image = (first / "vmlinux").read_bytes()
        self.toy.edit("mm/evict.c", "first", "second")
        self.assertEqual((self.build() / "System.map").read_text().split()[2:], ["mm/evict.c"])
        self.assertEqual(self.build("--rev", "HEAD"), first)
        self.assertEqual((first / "vmlinux").read_bytes(), image)

    def test_a_cache_that_is_restored_from_an_archive_compiles_only_what_changed(self):
        self.build()
        restore = "tar --posix -cf saved cache && mv cache old && tar -xf saved"
        self.assertExit(run("sh", "-c", restore, cwd=self.tmp), 0)
        self.toy.edit("mm/age.c", "first", "second")
        self.assertEqual((self.build() / "System.map").read_text().split()[2:], ["mm/age.c"])

    def test_patches_as_people_save_them(self):
        self.commit_two()
        folder = self.tmp / "patches"
        self.toy.git("format-patch", "--cover-letter", "-v2", "-2", "-o", folder)
        cover, *mails = [path.read_bytes() for path in sorted(folder.iterdir())]
        diff = self.toy.git("diff", "HEAD~2").encode()

        def encoded(name, encode):
            return b"".join(head + b"\nContent-Transfer-Encoding: %s\n\n" % name + encode(body)
                            + b"\n" for head, body in (mail.split(b"\n\n", 1) for mail in mails))

        mbox = b"".join(mails)
        forms = {"mbox": mbox, "out of order": mails[1] + cover + mails[0],
                 "crlf": mbox.replace(b"\n", b"\r\n"), "gzip": gzip.compress(mbox),
                 "base64": encoded(b"base64", base64.encodebytes),
                 "quoted": encoded(b"quoted-printable", quopri.encodestring),
                 "diff": diff, "diff with crlf": diff.replace(b"\n", b"\r\n"),
                 "diff with a mark": b"\xef\xbb\xbf" + diff, "title": b"My fix\n\n" + diff,
                 "no prefix": self.toy.git("diff", "--no-prefix", "HEAD~2").encode()}
        for name, content in forms.items():
            (self.tmp / name).write_bytes(content)
        for args in ([folder], sorted(folder.iterdir())[1:], *([name] for name in forms)):
            with self.subTest(args):
                self.assertEqual(self.words("--rev=HEAD~2", "--patch", *args), ["third", "first"])

    def test_a_patch_that_does_not_apply_is_named_with_its_place_and_cause(self):
        self.commit_two()
        last = self.toy.git("format-patch", "--stdout", "-1")
        for revision, text, cause in (("HEAD~2", last, "rebase it"),
                                      ("HEAD", last, "has it already"),
                                      ("HEAD~1", last.replace("\t", "    "), "white space"),
                                      ("HEAD~1", last.replace("\n", "  \n"), "white space")):
            (self.tmp / "mail").write_text(text)
            self.assertExit(self.kvmpress("build", self.toy.folder, "--rev", revision, "--patch",
                                          "mail"), 2, '"mm: age = best"', "mm/age.c", cause)
            if "  \n" not in text:
                self.assertIn("mm/age.c:1", self.done.stderr)

    def test_the_compiler_is_quoted_with_file_and_line(self):
        self.toy.edit("mm/age.c", "\treturn", "\tint unused;\n\treturn")
        self.build()
        self.assertRegex(self.done.stderr, r" mm/age.c:3:\d+: warning: unused")
        self.toy.edit("mm/age.c", "int unused;", "nonesuch++;")
        self.assertExit(self.kvmpress("build", self.toy.folder), 1, " mm/age.c:3:9: error:")

    def test_a_fragment_is_merged_last_and_a_dropped_option_is_named(self):
        (self.tmp / "mine").write_bytes(b"\xef\xbb\xbf CONFIG_UNKNOWN=y\r\n\r\nCONFIG_KSM = y ")
        config = (self.build("--config", "debug", "--config", "mine") / ".config").read_text()
        self.assertRegex(config, r"(?s)CONFIG_KVM=y.*CONFIG_KASAN=y.*\nCONFIG_KSM=y\n$")
        self.assertIn("did not take: CONFIG_UNKNOWN is not in this source\n", self.done.stderr)
        (self.tmp / "mine").write_text("CONFIG_A=y\nKSM=y\n")
        self.assertExit(self.kvmpress("build", self.toy.folder, "--config=mine"), 2, "mine:2:KSM=y")
        (self.tmp / "mine").write_text("")
        self.assertExit(self.kvmpress("build", self.toy.folder, "--config=mine"), 2, "no option")
        (self.tmp / "mine").write_text("#\u00a0CONFIG_PSI is\u00a0not set\n")
        self.assertIn("# CONFIG_PSI is not set",
                      (self.build("--config=mine") / ".config").read_text())

    def test_the_cache_keeps_to_its_bound(self):
        first = self.build()
        self.toy.edit("mm/age.c", "first", "second")
        self.env["KVMPRESS_BUILD_CACHE_GB"] = "0"
        self.assertEqual([self.build().exists(), first.exists()], [True, False])

    def test_a_missing_tool_is_named_with_its_package(self):
        self.hide("bison")
        self.assertExit(self.kvmpress("build", self.toy.folder), 4, "apt-get install bison")


class Refusals(ToyCase):
    def test_each_names_its_cause(self):
        self.commit_two()
        toy = self.toy.folder
        (self.tmp / "empty").write_text("Hello\n")
        for args, complaint in (
                (["build"], "name a kernel's source"),
                (["build", self.tmp], "not the top folder"),
                (["build", "apt:six"], "two numbers"),
                (["build", toy, "--rev", "v9"], "no revision v9"),
                (["build", toy, "--patch", "empty"], "holds no patch"),
                (["build", toy, "--patch", "absent"], "cannot read absent"),
                (["build", toy, "--config", "labs"], "not lab, debug, locks or a readable"),
                (["series", toy], "range of commits or with --patch"),
                (["series", toy, "HEAD..HEAD~1"], "write the base first"),
                (["series", toy, "HEAD~1..", "--only", "nonesuch"], "nonesuch"),
                (["series", toy, "HEAD~1..", "--arch=x86_64", "--arch=amd64"], "given twice"),
                (["selftest"], "--kernel must name a build tree"),
                (["shell", "--native"], "shell takes no --native"),
                (["stress", "--fit"], "stress takes no --fit"),
                (["shell", "smoke", "ls"], "a command follows --"),
                (["shell", "--copy-in", "absent"], "--copy-in absent"),
                (["run", "--gdb", "--native"], "excludes --native"),
                (["run", "--trace", "a/b"], "not a tracepoint or a function")):
            with self.subTest(args):
                self.assertExit(self.kvmpress(*args), 2, complaint)
