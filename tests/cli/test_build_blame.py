"""Whose fault a failed build is: the source's (exit 1) or this machine's (exit 5)."""
import shlex

from cli.test_build import ToyCase
from cli.toy_kernel import AGE, KBUILD_FILES

OBJECTS = KBUILD_FILES["mm/Makefile"]
LOCATED = "mm/age.c:3:9: error: 'x' undeclared"
# As the programs of a build of Linux print them.
OF_THE_SOURCE = [
    "mm/Kconfig:12: syntax error",
    "mm/Kconfig:12: can't open file \"mm/new/Kconfig\"",
    "error: recursive dependency detected!",
    'ERROR: modpost: "age" [arch/x86/kvm/kvm.ko] undefined!',
    "FATAL: modpost: vmlinux.o is truncated",
    "`.exit.text' referenced in section `.data' of a.o: defined in discarded section `.exit.text'",
    "mm/age.c:3:2: error: #error out of memory: Cannot allocate memory",
    LOCATED + '\n    3 |  die("a: No space left on device");']
OF_THE_MACHINE = [
    "mm/age.c:5:1: fatal error: error writing to /tmp/cc1.s: No space left on device",
    "mm/age.c:5:1: fatal error: error closing /tmp/cc1.s: Disk quota exceeded",
    "mm/age.c:1:10: fatal error: include/linux/mm.h: Input/output error",
    "mm/age.c:1:10: fatal error: include/linux/mm.h: Too many open files",
    "mm/age.c:5:1: fatal error: opening dependency file mm/.age.o.d: Read-only file system",
    "gcc: fatal error: Killed signal terminated program cc1",
    "gcc: fatal error: cannot execute 'cc1': execvp: No such file or directory",
    "gcc: error: unrecognized command-line option '-mnew'",
    "scripts/Kconfig.include:45: Sorry, this C compiler is not supported.",
    "Makefile:9: *** Cannot generate ORC metadata, please install libelf-dev.  Stop.",
    "/usr/include/stdio.h:9:1: error: unknown type name 'x'",
    "cc1: out of memory allocating 65536 bytes after a total of 1 bytes\n" + LOCATED,
    "/bin/sh: 1: pahole: not found\n" + LOCATED,
    "something went wrong"]


class Blame(ToyCase):
    files = KBUILD_FILES

    def check(self, code, cases):
        for complaint, files in cases:
            with self.subTest(complaint):
                self.toy.git("reset", "--hard")
                self.toy.git("clean", "-fd")
                self.toy.write(files)
                self.refuse(code, saying=[complaint])
                self.assertEqual("does not compile" in self.done.stderr, code == 1)

    def step(self, command):
        return {"mm/Makefile": f"{OBJECTS}prepare: step\nstep:\n\t@{command}\n"}

    def saying(self, texts):
        return [(text.split("\n")[0][:60],
                 self.step(f"printf '%s\\n' {shlex.join(text.splitlines())} >&2; false"))
                for text in texts]

    def script(self, text):
        return {"mm/Makefile": OBJECTS + "LINK := -Wl,-T,mm/map.lds\n", "mm/map.lds": text}

    def test_a_fault_of_the_source_does_not_compile(self):
        self.check(1, [
            ("multiple definition", {"mm/evict.c": AGE}),
            ("No rule to make target", {"mm/Makefile": OBJECTS + "obj-y += absent.o\n"}),
            ("undefined reference", {"mm/evict.c": "void gone(void); void f(void) { gone(); }"}),
            ("no such instruction", {"mm/evict.c": 'asm("nonesuch");'}),
            ("linux/gone.h", {"mm/evict.c": "#include <linux/gone.h>\n"}),
            ("missing separator", {"mm/Makefile": "nonsense\n"}),
            ("too old a layout", {"mm/Makefile": "$(error too old a layout)\n"}),
            ("syntax error", self.script("SECTIONS { { }\n")),
            ("the image is too big", self.script('ASSERT(0, "the image is too big")\n')),
            ("own.h", self.step("gcc -c scripts/tool.c -o $(O)/tool.o")
             | {"scripts/tool.c": '#include "own.h"\n'}),
            *self.saying(OF_THE_SOURCE)])

    def test_a_fault_of_this_machine_is_an_error(self):
        big = {"mm/big.c": 'const char big[] = "%s";\n' % ("x" * 9000)}
        self.check(5, [
            ("File too large",
             big | self.step("trap '' XFSZ; ulimit -f 4; gcc -S mm/big.c -o $(O)/big.s")),
            ("nonesuch/lib.h", self.step("gcc -c scripts/tool.c -o $(O)/tool.o")
             | {"scripts/tool.c": "#include <nonesuch/lib.h>\n"}),
            ("cannot find -lnonesuch", self.step("gcc mm/age.c -lnonesuch -o $(O)/tool")),
            ("nonesuch-tool", self.step("nonesuch-tool")),
            ("killed", self.step(f"echo {shlex.quote(LOCATED)} >&2; kill -9 $$PPID")),
            *self.saying(OF_THE_MACHINE)])

    def test_a_tool_that_fails_with_the_code_for_bad_input_is_an_error(self):
        self.hide("sort")
        (self.tmp / "bin/sort").write_text("#!/bin/sh\necho 'sort: write failed' >&2; exit 2\n")
        (self.tmp / "bin/sort").chmod(0o755)
        self.refuse(5, saying=["write failed"])

    def test_a_script_that_is_told_to_stop_is_an_error(self):
        self.toy.write({"scripts/kconfig/merge_config.sh":
                        "#!/bin/sh\nkill $(cut -d ' ' -f 4 /proc/$PPID/stat)\n"})
        self.refuse(5, saying=["build-kernel was killed by SIGTERM"])

    def test_a_bisection_stops_at_a_selftest_that_lacks_a_header_of_this_machine(self):
        folder = "tools/testing/selftests/kvm/"
        self.toy.commit("Add selftests", {
            "mm/Makefile": OBJECTS + "headers:\n", folder + "Makefile":
            "TEST_GEN_PROGS := $(OUTPUT)/a_test\n$(OUTPUT)/%: %.c\n\t$(CC) $< -o $@\n"})
        kernel = self.tmp / "built"
        (kernel / "arch/x86/boot").mkdir(parents=True)
        (kernel / "arch/x86/boot/bzImage").write_bytes(bytes(0x202) + b"HdrS" + bytes(8192))
        (kernel / "source").symlink_to(self.toy.folder)
        for text, code in (("#include <nonesuch.h>\n", 128), ("nonesuch\n", 1)):
            self.toy.write({folder + "a_test.c": text})
            self.assertExit(self.kvmpress("selftest", "--bisect", "--kernel", kernel, "a_test"),
                            code, "a_test.c:1")
