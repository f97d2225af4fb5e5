# SPDX-License-Identifier: MIT
"""Which changed lines ran, with the real gcc and gcov on a toy kernel that is a program."""
import re
import shutil

from cli.marked import marks_in
from cli.test_verdicts import Scripted

# A line that starts with one of these is added by the patch, and must get that mark.
MARKS = {"r": "ran", "o": "one way", "N": "NEVER", "A": "NO CODE", "?": "?", "-": ""}
EVICT = """\
  #include <string.h>
  #include "age.h"
- #define UNUSED_SIZE 4
r #define HALF(x) ((x) / 2)
N #define COMPLAIN(x) (sum -= (x))
r #define ADD_TWICE(x) \\
- \tdo { \\
r \t\tsum += (x); \\
o \t\tif ((x) > 99) \\
? \t\t\tsum = 0; \\
- \t} while (0)
  #define VM_WARN_ON_ONCE(x) ((void)sizeof(x))
- struct page {
- \tint (*young)(void);
- };
  extern const char *command_line;
  volatile int sum, one = 1;

N void unreached(void)
- {
N \tsum++;
- }

? noinstr void early(void)
- {
? \tsum++;
- }

  const char *evict(void)
  {
- \tint i, *unset;
r \tint young = 0;

- \t/* if (one) is a comment. */
o \tfor (i = 0; i < 3; i++) {
r \t\tif (i == one)
r \t\t\tcontinue;
o \t\tif (i == 7)
N \t\t\tbreak;
r \t\tyoung = HALF(i);
r \t\tif (i == 2)
r \t\t\tbreak;
- \t}
o \tif (young > 5 &&
N \t    one) {
N \t\tCOMPLAIN(young);
o \t} else if (one) {
r \t\tyoung = strlen(
r \t\t\t"; } {");
- \t} else {
N \t\tyoung = 3;
- \t}
o \tyoung = !one &&
N \t\tolder(one) &&
N \t\tolder(young);
o \tyoung = one ?
? \t\tolder(one) :
N \t\tolder(young);
r \tif (0)
A \t\tyoung = 4;
o \tif (one > 1) sum--;
- #ifdef CONFIG_EXTRA
A \tsum += 2;
- #else
r \tsum += 3;
- #endif
A \tVM_WARN_ON_ONCE(young < 0);
r \tADD_TWICE(young);
r \tunset = NULL;
  \tsum += older(one) + wrapped(one);
r \tsum += !unset;
  \treturn "first of evict";
  }
"""
MACROS = """\
  static volatile int sum;
  #define INNER() (0 \\
? \t+ sum++ \\
  )
  #define OUTER(x) do { if (x) (void)INNER(); } while (0)
  #define TAIL() (0 \\
? \t+ sum-- \\
  )
  #define DEFINE_SUM(x) int copy = 0 \\
r \t+ (x) \\
  \t* 1
  #define ENTRY(x) { 0 \\
- \t+ x \\
  }
  int table[][1] = { ENTRY(1) };
  const char *evict(void)
  {
  \tDEFINE_SUM(sum);
  \tOUTER(copy);
  \tif (copy) (void)TAIL();
  \treturn "";
  }
"""
HEADER = """\
- #define noinstr __attribute__((no_profile_instrument_function))
  static inline __attribute__((always_inline)) int older(int x)
  {
o \tif (x > 1)
N \t\treturn 0;
  \treturn x;
  }
r static inline int inner(int x)
- {
r \treturn x + 1;
- }
  static inline int wrapped(int x)
  {
r \tx = inner(x);
  \treturn x;
  }
A static inline int unused(void)
- {
A \treturn 1;
- }
"""
MMU = """\
  #include <string.h>
  extern const char *command_line;
  volatile int zapped;
  __attribute__((destructor)) void zap(void)
  {
r \tif (strstr(command_line, "npt=0"))
r \t\tzapped++;
  }
"""
DEAD = """\
extern int lacking[];
static inline int is_off(int x) { return 0; }
static __attribute__((noinline)) void use_option(int x) { lacking[x]++; }
"""


class Coverage(Scripted):
    def series(self, code, *args, patches=1):
        return self.kvmpress(code, "series", "linux", f"HEAD~{patches}..", "--no-cost", "-o", "out",
                             *args)

    def patch(self, files):
        """Commits the files without their marked lines, and then with them."""
        self.toy.commit("Before", {name: re.sub(r"(?m)^\S.*\n|^  ", "", text)
                                   for name, text in files.items()})
        self.toy.commit("After", {name: re.sub(r"(?m)^. ", "", text)
                                  for name, text in files.items()})

    def add(self, lines, file="mm/evict.c"):
        self.toy.edit(file, "\treturn", lines + "\treturn", "Add")

    def marks(self, signs="+"):
        return [(text, marks[0]) for text, marks in marks_in(self.tmp / "out/coverage.txt", signs)]

    def assertMarks(self, *texts):
        self.assertEqual([pair for pair in self.marks() if pair[0]],
                         [(line[2:], MARKS[line[0]]) for text in texts
                          for line in text.splitlines() if line[:1] in MARKS])

    def test_each_line_has_the_right_mark_in_every_view(self):
        self.patch({"include/age.h": HEADER, "mm/evict.c": EVICT})
        page = self.series(0, "--markdown=m.md")
        self.assertMarks(HEADER, EVICT)
        self.assertRegex(page, r"^kvmpress \S+: pass, but 16 of 48 changed lines never ran and 4 ")
        for part in ("on x86_64: at least 28 of 48 ran",
                     "never ran: include/age.h:5, mm/evict.c:5,19-21,39,45-46,51,54-55,58 ",
                     "(under #ifdef CONFIG_EXTRA): mm/evict.c:63",
                     "(add --config debug): mm/evict.c:67",
                     "went only one way: include/age.h:4, mm/evict.c:9,35,38,44,47,53,56,61 ",
                     "AMD CPU with the TDP MMU; anonymous 4K pages, PMD-sized THPs and a memfd",
                     "KASAN and lockdep off"):
            self.assertIn(part, page)
        self.assertLessEqual(max(map(len, self.done.stdout.splitlines())), 72)
        lcov = (self.tmp / "out/coverage.info").read_text()
        self.assertRegex(lcov, r"(?s)SF:mm/evict.c\n.*BRDA:38,0,\d,0\n.*\nDA:36,3\n.*\nDA:39,0\n")
        self.assertNotIn("DA:26,", lcov)
        self.assertRegex((self.tmp / "m.md").read_text(), r"\n    NEVER +21 \| \+\tsum\+\+;\n")
        self.assertRegex((self.tmp / "out/series.html").read_text(),
                         r'"doubt">one way +38 \| \+\t\tif \(i == 7\)</span>(?s:.*)young &#62; 5')
        self.assertEqual(self.kvmpress(0, "report", "out", "--mail", "--html=r.html"), page)
        self.assertEqual((self.tmp / "r.html").read_text(),
                         (self.tmp / "out/series.html").read_text())
        self.series(3, "--min-coverage=58.4%")
        self.assertIn("Only 28 of 48 changed lines ran", self.done.stdout)
        self.series(0, "--min-coverage=58.3")
        self.assertEqual(len(self.boots()), 2)

    def test_a_macro_behind_a_test_is_not_taken_to_have_run(self):
        self.patch({"mm/evict.c": MACROS})
        self.assertIn("pass, but 2 of 3 changed lines could not be measured", self.series(0))
        self.assertMarks(MACROS)

    def test_a_series_none_of_whose_lines_ran_is_invalid(self):
        self.patch({"mm/evict.c": '  const char *evict(void)\n  {\n  \treturn "";\n  }\n'
                                  "N int idle(void) { return 1; }\n"})
        self.assertRegex(self.series(3), ": invalid, and 1 of 1 changed line never ran None of")

    def test_dead_code_may_name_what_the_kernel_lacks(self):
        self.toy.edit("mm/evict.c", "const char", DEAD + "const char", "Prepare")
        self.add("\tif (is_off(1))\n\t\tuse_option(2);\n\tif (is_off(3))\n\t\tuse_option(4);\n")
        self.assertIn("pass, but 2 of 4 changed lines never ran", self.series(0))

    def test_a_kernel_that_cannot_have_counters_is_checked_but_is_no_pass(self):
        self.toy.edit("Kbuild", "-ftest-coverage", "-ftest-coverage -Dreturn=retrun", "Spoil")
        self.commit("second")
        self.assertRegex(self.series(3), ": invalid, and the coverage is missing .* 1/1: 10 pass")

    def test_deleted_code_counts_as_the_statement_in_its_place(self):
        self.add("\tstatic volatile int on;\n\tif (on) {\n\t\ton++;\n\t\ton--;\n\t}\n")
        self.toy.edit("mm/evict.c", "\t\ton--;\n", "", "Delete")
        self.series(3)
        self.assertIn(("\t\ton++;", "NEVER"), self.marks(" "))

    def test_a_patch_to_the_mmu_runs_each_mode_and_the_base_only_if_need_be(self):
        self.patch({"arch/x86/kvm/mmu/mmu.c": MMU})
        self.assertIn("with the TDP MMU, the older MMU and shadow paging;", self.series(0))
        self.assertMarks(MMU)
        self.assertEqual(len(self.boots()), 4)
        shutil.rmtree(self.tmp / "out")
        self.assertIn("never ran (try --matrix mmu): arch/x86/kvm/mmu/mmu.c:7",
                      self.series(0, "--set=lab.append=kvm.tdp_mmu=1"))

    def test_what_only_a_linux_guest_runs_asks_for_the_full_tier(self):
        self.commit("second")
        self.toy.commit("Add", {"arch/x86/kvm/mmu/mmu.c": "void kvm_setup_async_pf(void) {}\n"})
        self.assertIn("never ran (try --tier full): arch/x86/kvm/mmu/mmu.c:1",
                      self.series(0, "--set=lab.append=kvm.tdp_mmu=1", patches=2))

    def test_a_failure_in_one_mode_is_the_patchs_only_if_the_base_passes_there(self):
        self.commit("shadowy")
        self.series(0)
        self.assertRegex(self.series(1, "--matrix=mmu"), "On x86_64 with shadow paging, patch 1/1")
        shutil.rmtree(self.tmp / "out")
        self.add("\t__asm__ volatile(\"nop\");\n")
        self.assertIn("with shadow paging, the base fails discard too",
                      self.series(3, "--matrix=mmu"))

    def test_it_survives_a_failed_check_each_and_resuming(self):
        self.add("\t__asm__ volatile(\"nop\");\n")
        self.commit("broken")
        for flags in ([], ["--each"], ["--each"]):
            self.assertIn(": fail, and 2 of 2 changed lines ran", self.series(1, *flags, patches=2))
            shutil.rmtree(f"{self.env['XDG_CACHE_HOME']}/kvmpress/builds")
        self.assertEqual(self.boots(), ["first", "broken", "first"])
        next(self.tmp.glob("out/x86_64/2/gcov/*")).unlink()
        self.assertIn("2 of 2 changed lines ran", self.series(1, patches=2))
        self.assertEqual(self.boots()[3:], ["broken"])

    def test_after_a_crash_it_is_missing_and_not_zero(self):
        self.commit("crashing")
        page = self.series(1)
        self.assertIn(": fail, and the coverage is missing", page)
        self.assertNotRegex(page, r"never ran|\b0 of")
        self.assertEqual([mark for _, mark in self.marks()], ["?"])
        self.assertEqual((self.tmp / "out/coverage.info").read_text(), "")

    def test_what_the_lab_leaves_out_is_compiled_and_its_errors_fail(self):
        for file, text in (("mm/extra.c", "\tundeclared++;\n"),
                           ("mm/evict.c", "#ifdef CONFIG_EXTRA\n\tundeclared++;\n#endif\n")):
            with self.subTest(file):
                shutil.rmtree(self.tmp / "out", ignore_errors=True)
                self.add(text, file)
                self.commit(self.word + "s")
                self.assertRegex(self.series(1, "--each", patches=2),
                                 rf"patch 1/2 .* first that does not compile.* {file}:\d+:")
                self.toy.edit(file, text, "", "Mend")

    def test_a_file_that_nothing_compiles_makes_it_invalid(self):
        self.commit("second")
        self.toy.commit("Add", {"mm/orphan.c": "int orphan(void)\n{\n\treturn 1;\n}\n",
                                "arch/nowhere/mm.c": "int nowhere;\n",
                                "tools/test.c": "int main(void);\n"})
        page = self.series(3, patches=2)
        self.assertIn(": invalid, 2 files NOT COMPILED, and 2 of 3 changed lines never ran", page)
        self.assertIn("mm/orphan.c was not compiled: none of allmodconfig", page)
        self.assertIn("the build needs nowhere-linux-gnu-gcc", page)
        self.assertIn("not built: tools/test.c", page)

    def test_a_file_of_another_architecture_names_the_flag_to_add(self):
        self.commit("second")
        self.toy.commit("Add", {"arch/arm64/mm/idle.c": "int idle(void)\n{\n\treturn 1;\n}\n"})
        page = self.series(3, patches=2)
        self.assertIn("(add --arch aarch64): arch/arm64/mm/idle.c:1-3", page)
        self.assertIn("To test the changes in arch/arm64, add --arch aarch64.", page)

    def test_only_the_new_warnings_are_listed_however_the_cache_stands(self):
        self.add("\tint old_one;\n")
        self.add("\tint old_one;\n", "mm/extra.c")
        self.toy.edit("mm/evict.c", "\tint old_one;", "\tint new_one = 1;\n\tint old_one;", "Warn")
        self.add("\tint extra_one;\n", "mm/extra.c")
        for _ in range(2):
            page = self.series(0, patches=2)
            self.assertIn("Only compiled: mm/extra.c (x86's allmodconfig)", page)
            self.assertRegex(page, "warnings: 2 mm/evict.c:3:.*new_one.* mm/extra.c:4:.*extra_one")
            self.assertNotIn("old_one", page)

    def test_bad_flags_are_refused_before_any_build(self):
        self.commit("second")
        for flag in ("--min-coverage=101", "--min-coverage=most", "--matrix=host.thp=always"):
            self.series(2, flag)
            self.assertNotIn("building", self.done.stderr)

    def test_stress_counts_whole_files_and_functions(self):
        self.patch({"include/age.h": HEADER, "mm/evict.c": EVICT, "arch/x86/kvm/mmu/mmu.c": MMU})
        stress = ["stress", "--tier=exact", "--kernel", self.kvmpress(0, "build", "linux")]
        said = self.kvmpress(0, *stress, "--coverage=mm/evict.c:un*,older", "-o", "one")
        self.assertIn("# coverage: 3 of 6 lines ran (50%); 1 condition went only one way", said)
        self.assertIn("# mm/evict.c: 0 of 2 lines ran (0%) # never called: unreached", said)
        self.assertIn("\ninclude/age.h:older: 3 of 4 lines ran\n",
                      (self.tmp / "one/coverage.txt").read_text())
        self.assertIn("3 of 3 lines ran", self.kvmpress(0, *stress, "--coverage=arch/x86/",
                                                        "--matrix=mmu", "-o", "all"))
        self.assertIn("DA:7,1\n", (self.tmp / "all/coverage.info").read_text())
        said = self.kvmpress(1, *stress, "--coverage=evict", "--set=lab.append=mood=crashing")
        self.assertRegex(said, "# coverage: it is missing, as the lab ended[^%]*$")
        self.kvmpress(2, *stress, "--coverage=evict,mm/extra.c", saying=["matches no function"])
        self.kvmpress(2, "stress", "--coverage=evict", saying=["kvmpress build"])
