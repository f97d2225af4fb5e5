"""Fragments are known by what was read, and the cache keeps what a live process has."""
import fcntl
import gzip
import os
import re
import signal

from cli.test_build import ToyCase
from cli.toy_kernel import KBUILD_FILES
from support import SANITIZED, wait_for

KCONFIG = "".join(f"config {name}\n" for name in "MIGRATION OFF MODULE SIZE NAME GONE SAME".split())
OVERRULE = """\
s/# CONFIG_MIGRATION is not set/CONFIG_MIGRATION=y/
s/CONFIG_OFF=n/CONFIG_OFF=y/
s/CONFIG_MODULE=m/CONFIG_MODULE=y/
s/CONFIG_SIZE=.*/CONFIG_SIZE=64/
s/CONFIG_NAME=.*/CONFIG_NAME="b"/
/CONFIG_GONE/d
/CONFIG_UNKNOWN/d
/CONFIG_KASAN=/d
/CONFIG_USERFAULTFD/d
"""


class Fragments(ToyCase):
    files = KBUILD_FILES | {"Kconfig": KCONFIG + "config KASAN\n", "kconfig.sed": OVERRULE}

    def unmet(self, *texts, more=()):
        for number, text in enumerate(texts):
            (self.tmp / f"mine{number}").write_text(text)
        self.build(*more, *(f"--config=mine{number}" for number in range(len(texts))))
        return re.findall(r"did not take: (.*)", self.done.stderr)

    def test_every_option_that_did_not_take_is_named_also_from_the_cache(self):
        text = ('# CONFIG_MIGRATION is not set\nCONFIG_OFF=n\nCONFIG_MODULE=m\nCONFIG_SIZE=640\n'
                'CONFIG_NAME="a = b"\nCONFIG_GONE=y\nCONFIG_SAME=y\n# CONFIG_UNKNOWN is not set\n')
        for _ in range(2):
            self.assertEqual(self.unmet(text), [
                "CONFIG_MIGRATION is y, not n", "CONFIG_OFF is y, not n",
                "CONFIG_MODULE is y, not m", "CONFIG_SIZE is 64, not 640",
                'CONFIG_NAME is "b", not "a = b"', "CONFIG_GONE is n, not y",
                "CONFIG_UNKNOWN is not in this source"])

    def test_the_last_fragment_wins(self):
        self.assertEqual(self.unmet("CONFIG_GONE=y\nCONFIG_SIZE=64\n",
                                    "#CONFIG_GONE is not set\nCONFIG_SIZE=1\n"),
                         ["CONFIG_SIZE is 64, not 1"])

    def test_the_options_of_debug_count_and_those_of_the_lab_do_not(self):
        self.assertEqual(self.unmet(more=["--config=debug"]), ["CONFIG_KASAN is n, not y"])

    def test_a_long_list_is_whole(self):
        self.assertEqual(len(self.unmet("".join(f"CONFIG_UNKNOWN_{n}=y\n" for n in range(3000)))),
                         3000)

    def test_fragments_that_join_into_the_same_bytes_are_told_apart(self):
        self.unmet("CONFIG_A=y\n# CONFIG_SAME=y\n")
        self.unmet("CONFIG_A=y\n# ", "CONFIG_SAME=y\n")
        config = self.build("--config=mine0", "--config=mine1") / ".config"
        self.assertIn("\nCONFIG_SAME=y\n", config.read_text())

    def test_a_fragment_that_is_edited_during_the_wait_is_built_as_it_was_read(self):
        self.build()
        mine = self.tmp / "mine"
        mine.write_text("CONFIG_BEFORE=y\n")
        # The edit comes at the moment when the build asks for the lock.
        self.hide("flock")
        (self.tmp / "bin/flock").write_text(
            "#!/bin/sh\n! grep -q build-kernel /proc/$PPID/cmdline || echo CONFIG_AFTER=y >mine\n"
            'exec /usr/bin/flock "$@"\n')
        (self.tmp / "bin/flock").chmod(0o755)
        config = (self.build("--config=mine") / ".config").read_text()
        self.assertEqual(mine.read_text(), "CONFIG_AFTER=y\n")
        self.assertEqual(re.findall("BEFORE|AFTER", config), ["BEFORE"])


class Limits(ToyCase):
    def test_too_much_is_refused_without_waiting_for_the_lock(self):
        self.build()
        (self.tmp / "folder").mkdir()
        for name in ("bomb", "folder/bomb"):
            (self.tmp / name).write_bytes(gzip.compress(b"x" * 2**20) * 1024)
        with open(self.tmp / "plain", "w") as plain:
            plain.truncate(2**30)
        (self.tmp / "mails").write_text("From a Thu Jan  1 00:00:00 1970\nSubject: a\n\n" * 2001)
        with open(self.tmp / "cache/kvmpress/builds/lock") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            for flag, name, limit in (("--patch", "bomb", "64 MiB"), ("--patch", "plain", "64 MiB"),
                                      ("--patch", "folder", "64 MiB"),
                                      ("--config", "bomb", "4 MiB"), ("--config", "plain", "4 MiB"),
                                      ("--patch", "mails", "2000 mails")):
                with self.subTest(flag + name):
                    self.refuse(2, flag, name, saying=[name, "the limit of " + limit])

    def test_a_gzip_file_that_is_cut_short_is_refused(self):
        (self.tmp / "cut").write_bytes(gzip.compress(b"CONFIG_KSM=y\n")[:-4])
        self.refuse(2, "--config=cut", saying=["cut", "damaged gzip"])


class Holds(ToyCase):
    def stalled_build(self):
        """It has its kernel, and waits for room in the pipe to print its path."""
        read, write = os.pipe()
        self.addCleanup(os.close, read)
        os.write(write, bytes(fcntl.fcntl(write, fcntl.F_GETPIPE_SZ)))
        build = self.start(SANITIZED / "kvmpress", "build", self.toy.folder, env=self.env,
                           stdout=write)
        os.close(write)
        origin, = wait_for(lambda: list(self.tmp.glob("cache/*/builds/kernel-*/origin")), "a build")
        return build, origin.parent

    def test_a_kernel_and_its_source_stay_until_their_process_ends(self):
        self.env["KVMPRESS_BUILD_CACHE_GB"] = "0"
        build, kernel = self.stalled_build()
        source, = self.tmp.glob("cache/*/builds/source-*")
        self.toy.folder = self.toy.folder.rename(self.tmp / "other")
        self.toy.edit("mm/age.c", "first", "second")
        self.build()
        self.assertEqual([kernel.exists(), source.exists()], [True, True])
        build.send_signal(signal.SIGKILL)
        build.wait()
        self.toy.edit("mm/age.c", "second", "third")
        self.build()
        self.assertEqual([kernel.exists(), source.exists()], [False, False])
        self.assertEqual(list(self.tmp.glob("cache/*/builds/held/*")), [])
