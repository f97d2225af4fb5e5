"""The manual's pages, the completion, and what they are made from."""
import os
import re

from support import PLAIN, ROOT, Case, run

PROGRAMS = ["kvmpress", "kvmpress-load", "kvmpress-micro"]


class Manual(Case):
    def output(self, *argv):
        done = run(*argv, env={**os.environ, "PATH": f"{PLAIN}:{os.environ['PATH']}",
                               "MANWIDTH": "200", "LC_ALL": "C"})
        self.assertExit(done, 0)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def commands(self):
        names = re.findall(r"(?m)^  ([a-z]+)  ", self.output("kvmpress", "--help"))
        self.assertIn("restore", names)
        return [[name] for name in PROGRAMS] + [["kvmpress", name] for name in names]

    def test_every_command_has_a_version_an_example_and_a_page_with_its_flags(self):
        version = re.match(r"kvmpress \((.*?)\)", (ROOT / "debian/changelog").read_text())[1]
        for command in self.commands():
            with self.subTest(command):
                self.assertEqual(self.output(*command, "--version").split()[:2],
                                 [command[0], version])
                text = self.output(*command, "--help")
                self.assertRegex(text, rf"\nExample.*:\n  (sudo )?{' '.join(command)}")
                page = self.output("man", "--warnings", "-l",
                                   PLAIN / f"packaging/{'-'.join(command)}.1")
                for word in text.split("\n", 2)[2].split("Example")[0].split():
                    self.assertIn(word.rstrip(":"), page)

    def test_the_synopsis_has_the_flags_of_every_command(self):
        synopsis = (ROOT / "docs/commands.md").read_text().split("## Synopsis")[1].split("```")[1]
        entries = dict(re.findall(r"(?m)^(?:kvmpress )?(\w+)(.*(?:\n .*)*)", synopsis))

        def flags(name):
            groups = re.findall(r"\[([A-Z]+)\]", entries[name])
            return set(re.findall(r"--[a-z-]+", entries[name].replace("-o DIR", "--output"))).union(
                *(flags(group) for group in groups if group in entries))

        for command in self.commands()[len(PROGRAMS):]:
            offered = re.findall(r"(?m)^  (?:-., )?(--[a-z-]+)", self.output(*command, "--help"))
            with self.subTest(command):
                self.assertEqual(flags(command[1]) | {"--help", "--version"}, set(offered))

    def test_completion(self):
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1));'
                  ' _kvmpress "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"')
        for line, offered in {"kvmpress re": "report restore", "kvmpress run --na": "--native",
                              "kvmpress list -": "--help --version", "kvmpress run sm": "smoke",
                              "kvmpress stress --arch a": "aarch64", "kvmpress run -o ": "",
                              "kvmpress-load --unix": "--unix-socket",
                              "kvmpress-micro tr": "truncate"}.items():
            self.assertEqual(self.output("bash", "-c", script, ROOT / "packaging/completion.bash",
                                         *line.split(" ")).strip(), offered, line)
