"""What must not harm the machine: planted links, a lab that misbehaves, an interrupted cache."""
import json
import os
import shutil
import signal
import unittest

from cli.fake_lab import HELLO, fake_lab
from support import ROOT, SANITIZED, Case, run, wait_for

NOBODY = 65534
KVMPRESS = SANITIZED / "kvmpress"


@unittest.skipIf(os.geteuid(), "only root can plant a link as another user")
class Links(Case):
    def test_root_follows_nothing_that_another_user_planted(self):
        shared, private = self.tmp / "shared", self.folder()
        shared.mkdir()
        shared.chmod(0o1777)
        (private / "precious").write_text("mine")
        (private / "empty").mkdir()
        (shared / "folder").symlink_to(private / "empty")
        (shared / "file").symlink_to(private / "precious")
        (shared / "theirs").mkdir()
        for name in ("folder", "file", "theirs"):
            os.lchown(shared / name, NOBODY, NOBODY)
        os.link(private / "precious", shared / "hard")
        for command in ("kvmpress run -o folder", "kvmpress run -o folder/new",
                        "kvmpress run -o theirs", "kvmpress run --junit file",
                        "kvmpress run --markdown hard", "kvmpress report --html file .",
                        "kvmpress image --export folder/bundle",
                        "kvmpress ab --kernel apt:6.1 --kernel apt:6.12 -o folder/new",
                        "kvmpress-load -S none.sock --json-out-file file",
                        "kvmpress-micro truncate --size 1M --folder folder"):
            with self.subTest(command):
                program, *args = command.split()
                # Without a PATH, one that is not refused boots nothing.
                self.assertExit(run(SANITIZED / program, *args, cwd=shared,
                                    env={**os.environ, "PATH": "/none"}), 2, "another user")
        done = run(KVMPRESS, "image", env={**os.environ, "XDG_CACHE_HOME": str(shared / "folder")})
        self.assertExit(done, 2, "another user")
        self.assertEqual(((private / "precious").read_text(), os.listdir(private / "empty")),
                         ("mine", []))
        self.assertExit(run(KVMPRESS, "run", "--dry-run", "-o", shared / "theirs",
                            env={**os.environ, "SUDO_UID": str(NOBODY)}), 0)


class HostileLab(Case):
    def run_with(self, script, *complaints, code=1):
        folder = self.folder()
        done = run(KVMPRESS, "run", "--image", folder, "--set", "lab.timeout=3", "-o", "out",
                   cwd=folder, env=fake_lab(folder, script))
        self.assertExit(done, code, *complaints)
        self.assertNotRegex(done.stdout + done.stderr, "[\x07\x1b\x9b]")
        return done

    def test_garbage_and_an_endless_message(self):
        self.run_with("exec head -c 1M /dev/urandom >&3", "the lab talks nonsense")
        self.run_with("exec cat /dev/zero >&3", "longer than 8M")
        self.run_with("printf '[%.0s' {1..99999} >&3; echo >&3", "not a JSON object")

    def test_talking_does_not_pass_for_booting_or_for_progress(self):
        self.run_with("exec yes '{}' >&3", "did not boot within 3s")
        self.run_with(f"{HELLO} exec yes '{{}}' >&3", "has been stuck for 6s")

    def test_escape_codes_on_the_console_and_in_messages(self):
        error = json.dumps({"type": "error", "status": 1, "text": "a\x1b[2J\x9bb"})
        done = self.run_with(rf"printf 'x\033]0;y\007\n' >&4; {HELLO} echo '{error}' >&3; sleep 1",
                             "a?[2J??b")
        self.assertIn("| x?]0;y?\n", done.stdout)


class Cache(Case):
    def test_a_fetch_that_is_killed_leaves_nothing_and_two_at_once_unpack_once(self):
        """dpkg-deb is wrapped, so that the unpacking can be caught half-way."""
        root, tools, cache = self.tmp / "root", self.folder(), self.tmp / "cache"
        for name, text in (("DEBIAN/control", "Package: k\nVersion: 1\nArchitecture: all\n"
                            "Maintainer: none\nDescription: none\n"), ("boot/vmlinuz-1", "whole")):
            (root / name).parent.mkdir(parents=True)
            (root / name).write_text(text)
        run("dpkg-deb", "--build", root, self.tmp / "k.deb", check=True)
        (tools / "dpkg-deb").write_text(f"""#!/bin/sh
            if [ "$1" = --extract ]; then
                mkdir -p "$3/boot" && : >"$3/boot/half" && echo >>{self.tmp}/begun
                while [ -e {self.tmp}/hold ]; do sleep 0.1; done
                rm "$3/boot/half"
            fi
            exec {shutil.which("dpkg-deb")} "$@"
        """)
        (tools / "dpkg-deb").chmod(0o755)

        def fetch():
            return self.start(ROOT / "host-scripts/libexec/fetch-kernel", cache, "amd64", "amd64",
                              self.tmp / "k.deb", start_new_session=True,
                              env={**os.environ, "PATH": f"{tools}:{os.environ['PATH']}"})

        (self.tmp / "hold").touch()
        for number in (signal.SIGTERM, signal.SIGKILL):
            process = fetch()
            wait_for((self.tmp / "begun").exists, "the unpacking")
            os.killpg(process.pid, number)
            self.finish(process)
            self.assertEqual(list(cache.glob("deb-*")), [])
            (self.tmp / "begun").unlink()
        both = [fetch(), fetch()]
        wait_for((self.tmp / "begun").exists, "the unpacking")
        (self.tmp / "hold").unlink()
        [folder] = {self.finish(process).stdout.strip() for process in both}
        self.assertEqual(os.listdir(f"{folder}/boot"), ["vmlinuz-1"])
        self.assertEqual((self.tmp / "begun").read_text(), "\n")
