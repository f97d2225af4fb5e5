"""pack-image's cache."""
import os

from support import ROOT, Case, run

PACK = ROOT / "host-scripts/libexec/pack-image"


class PackImage(Case):
    def command(self, cache="my cache"):
        return [PACK, self.tmp / cache, "/", "--program", "/bin/sh", "init",
                "--file", self.tmp / "input", "etc/input"]

    def pack(self, content, cache="my cache"):
        (self.tmp / "input").write_text(content)
        done = run(*self.command(cache))
        self.assertExit(done, 0)
        return self.tmp / done.stdout.strip()

    def test_an_image_is_rebuilt_exactly_when_an_input_changes(self):
        first = self.pack("one")
        inode = first.stat().st_ino
        self.assertEqual(self.pack("one").stat().st_ino, inode)
        self.assertNotEqual(self.pack("two"), first)
        self.assertEqual(self.pack("one", "another").read_bytes(), first.read_bytes())

    def test_a_program_comes_with_its_libraries(self):
        names = run("cpio", "--list", "--file", self.pack("one")).stdout.split()
        self.assertLessEqual({"init", "etc/input", "lib/libc.so.6"}, set(names))

    def test_two_at_once_give_one_whole_image(self):
        (self.tmp / "input").write_bytes(os.urandom(1 << 24))
        both = [self.finish(process) for process in [self.start(*self.command()) for _ in "ab"]]
        self.assertEqual([done.returncode for done in both], [0, 0])
        self.assertEqual(both[0].stdout, both[1].stdout)
        self.assertExit(run("cpio", "--list", "--file", both[0].stdout.strip()), 0)

    def test_the_cache_keeps_only_the_newest_images(self):
        images = [self.pack(str(n)) for n in range(10)]
        self.assertEqual([image.exists() for image in images], [False] * 2 + [True] * 8)
