"""A build on top of older objects gives what a clean build gives, and compiles little."""
import os
import signal

from cli.test_build import ToyCase
from cli.toy_kernel import AGE, KBUILD_FILES
from support import SANITIZED, wait_for

OBJECTS = KBUILD_FILES["mm/Makefile"]
INCLUDING = "#include <word.h>\n" + AGE.replace('"first of age"', "WORD")


def header(word):
    return f'#define WORD "{word} of age"\n'


class Objects(ToyCase):
    files = KBUILD_FILES

    def compiled(self):
        return sorted((self.build() / "System.map").read_text().split())

    def in_objects(self, pattern):
        return list(self.tmp.glob("cache/kvmpress/builds/objects-*/" + pattern))

    def test_a_source_that_is_deleted_is_missed(self):
        self.build()
        self.toy.write({"mm/evict.c": None})
        self.refuse(1, saying=["evict.o"])

    def test_a_source_that_was_never_added_is_missed(self):
        self.toy.write({"mm/new.c": "int new;\n"})
        self.toy.edit("mm/Makefile", "evict.o", "evict.o new.o", "Forget a file")
        self.build()
        self.refuse(1, "--rev=HEAD", saying=["new.o"])

    def test_objects_with_no_record_of_their_tree_are_checked_and_kept(self):
        self.toy.write({"mm/age.c": INCLUDING, "include/word.h": header("second")})
        self.build()
        for record in self.in_objects(".tree"):
            record.unlink()
        self.toy.write({"first/word.h": header("third")})
        self.assertEqual([self.compiled(), self.words()], [["mm/age.c"], ["third", "first"]])
        for record in self.in_objects(".tree"):
            record.unlink()
        self.toy.write({"mm/evict.c": None})
        self.refuse(1, saying=["evict.o"])

    def test_a_module_whose_source_is_renamed_is_missed(self):
        self.toy.write({"mm/Makefile": OBJECTS + "obj-m := old.o\n", "mm/old.c": "int old;\n"})
        self.assertTrue((self.build("--config=locks") / "mm/old.ko").exists())
        self.toy.write({"mm/old.c": None, "mm/new.c": "int old;\n"})
        self.refuse(1, "--config=locks", saying=["old.o"])
        self.toy.edit("mm/Makefile", "old.o", "new.o")
        modules = self.build("--config=locks").glob("mm/*.ko")
        self.assertEqual([path.name for path in modules], ["new.ko"])

    def test_assembler_takes_over_from_c(self):
        self.toy.write({"mm/evict.S": '.data\n.asciz "second of evict"\n'})
        self.assertEqual(self.words(), ["first", "first"])
        self.toy.write({"mm/evict.c": None})
        self.assertEqual(self.words(), ["first", "second"])

    def test_a_generated_header_goes_with_its_rule(self):
        for path in ("mm/word.h", "include/generated/word.h"):
            with self.subTest(path):
                rule = f"prepare: $(O)/{path}\n$(O)/{path}:\n\tmkdir -p $(@D); cp mm/word.in $@\n"
                self.toy.write({"mm/Makefile": OBJECTS + rule, "mm/age.c": INCLUDING,
                                "mm/word.in": header("second")})
                self.assertEqual(self.words(), ["second", "first"])
                self.toy.write({"mm/Makefile": OBJECTS})
                self.refuse(1, saying=["word.h: No such file"])

    def test_a_new_header_hides_an_older_one(self):
        self.toy.write({"mm/age.c": INCLUDING, "include/word.h": header("second")})
        self.build()
        self.toy.write({"first/word.h": header("third")})
        self.assertEqual([self.compiled(), self.words()], [["mm/age.c"], ["third", "first"]])

    def test_files_that_come_and_go_cost_no_other_objects(self):
        self.build()
        self.toy.write({"mm/Makefile": OBJECTS + "obj-y += new.o\n", "mm/new.c": "int new;\n"})
        self.assertEqual(self.compiled(), ["mm/new.c"])
        self.toy.write({"mm/Makefile": OBJECTS + "\n", "mm/new.c": None})
        self.assertEqual(self.compiled(), [])

    def test_an_interrupted_build_leaves_nothing_that_counts(self):
        self.build()
        self.toy.write({"mm/new.c": "int new;\n", "mm/Makefile": OBJECTS + (
            "obj-y += new.o stall\n$(O)/mm/stall: $(O)/mm/new.o\n"
            "\techo half >$(O)/mm/evict.o; touch $(O)/stalled; sleep 60\n")})
        build = self.start(SANITIZED / "kvmpress", "build", self.toy.folder, env=self.env)
        wait_for(lambda: self.in_objects("stalled"), "the build to stall")
        os.kill(build.pid, signal.SIGINT)
        self.assertExit(self.finish(build), 130)
        self.toy.write({"mm/new.c": None, "mm/Makefile": OBJECTS + "obj-y += new.o\n"})
        self.refuse(1, saying=["new.o"])
        self.toy.write({"mm/Makefile": OBJECTS + "\n"})
        self.assertEqual(self.words(), ["first", "first"])

    def test_a_file_that_an_interrupted_checkout_left_is_no_source(self):
        self.build()
        tree, = self.tmp.glob("cache/kvmpress/builds/source-*/tree")
        (tree / "mm/new.c").write_text("int new;\n")
        self.toy.write({"mm/Makefile": OBJECTS + "obj-y += new.o\n"})
        self.refuse(1, saying=["new.o"])
