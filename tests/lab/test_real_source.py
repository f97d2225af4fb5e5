# SPDX-License-Identifier: MIT
"""build, series, selftest and debugging on Debian's source. Each first build takes minutes."""
import difflib
import re
from pathlib import Path

from lab.debugger import debug
from lab.results import ResultCase
from support import PLAIN, ROOT, full_only, run

SOURCE = "apt:6.12"
BUILD_SECONDS = 5400
MMU, MAIN = "arch/x86/kvm/mmu/mmu.c", "virt/kvm/kvm_main.c"
# A title, a file, and a statement for the start of a function.
HARMLESS = ("KVM: Check the range of an aging request", MAIN, "kvm_mmu_notifier_clear_young",
            "WARN_ON_ONCE(end <= start);")
BREAKING = ("KVM: x86/mmu: Skip a few pages when aging", MMU, "kvm_age_gfn",
            "if (range->start % 64 == 5) return false;")
INLINED = ("KVM: x86/mmu: Check the range to age", "arch/x86/kvm/mmu/tdp_mmu.c", "age_gfn_range",
           "WARN_ON_ONCE(range->end <= range->start);")
SLOWING = ("KVM: x86/mmu: Dawdle", MMU, "kvm_age_gfn", 'asm volatile(".rept 70; nop; .endr");')
BLIND = ("KVM: x86/mmu: Never say young", MMU, "kvm_age_gfn", "if (kvm) return false;")
DOUBLING = ("KVM: x86/mmu: Define a name twice", MMU, "kvm_age_gfn",
            'asm(".globl kvm_vcpu_kick; kvm_vcpu_kick:");')
CRASHING = ("KVM: x86/mmu: Crash", MMU, "kvm_age_gfn", "*(volatile int *)NULL = 1;")


class RealSource(ResultCase):
    def kvmpress(self, code, *args):
        done = run(PLAIN / "kvmpress", *args, timeout=BUILD_SECONDS, cwd=self.tmp)
        self.assertExit(done, code)
        return done.stdout

    def build(self, *args, source=SOURCE):
        return Path(self.kvmpress(0, "build", source, *args).strip())

    def patch(self, title, file, function, statement):
        """Returns the flag for a mail with that patch, and sets self.line to the new line's."""
        tree, entry = (self.build() / "origin").read_text().split()
        old = run("git", f"--git-dir={entry}/git", "show", f"{tree}:{file}", check=True).stdout
        at = re.search(rf"(?ms)(^\w[^\n;]* {function}\([^;]*?^{{\n)", old).end()
        self.line = old.count("\n", 0, at) + 1
        new = f"{old[:at]}\t{statement}\n{old[at:]}"
        diff = difflib.unified_diff(old.splitlines(True), new.splitlines(True), f"a/{file}",
                                    f"b/{file}")
        path = self.tmp / f"{function}.patch"
        path.write_text(f"Subject: [PATCH] {title}\n\n---\n{''.join(diff)}")
        return f"--patch={path.name}"

    @full_only
    def test_the_second_of_three_patches_is_named(self):
        patches = [self.patch(*each) for each in (HARMLESS, BREAKING, INLINED)]
        page = " ".join(self.kvmpress(1, "series", SOURCE, *patches, "--each").split())
        self.assertIn(f'patch 2/3 ("{BREAKING[0]}") is the first that fails young-and-old', page)

    @full_only
    def test_the_other_two_pass_and_their_lines_run(self):
        patches = [self.patch(*each) for each in (HARMLESS, INLINED)]
        page = " ".join(self.kvmpress(0, "series", SOURCE, *patches,
                                      "--fail-if-worse=3").split())
        self.assertIn("Changed lines on x86_64: 2 of 2 ran Cost", page)
        self.assertIn("in the scenario aging-cost", page)

    @full_only
    def test_a_slower_kvm_age_gfn_fails_series_and_the_ci_job(self):
        patch = self.patch(*SLOWING)
        page = self.kvmpress(1, "series", SOURCE, patch, "--fail-if-worse=3", "--only=discard,"
                             "young-and-old")
        self.assertRegex(" ".join(page.split()), r"lru_gen_\w+, patched against base: worse")
        done = run(ROOT / "host-scripts/ci-job", "--base", self.build(), self.tmp / "job",
                   self.build(patch), "--only=young-and-old", timeout=BUILD_SECONDS)
        self.assertExit(done, 1)
        self.assertRegex((self.tmp / "job/summary.md").read_text(), r"(?s): pass.*compare: fail")

    @full_only
    def test_a_null_dereference_has_its_file_and_line_and_a_command_that_repeats_it(self):
        kernel = self.build(self.patch(*CRASHING))
        said = self.kvmpress(1, "stress", "--tier=exact", "--kernel", kernel)
        self.assertRegex(said, rf"RIP: 0010:kvm_age_gfn\+.* \({MMU}:{self.line}\)")
        self.assertRegex(said, r"repeat it: kvmpress stress .* --seed \d+ --only young-and-old\n")

    @full_only
    def test_gdb_stops_in_kvm_age_gfn(self):
        said, done = debug(self, ["stress", "--only=young-and-old", "--kernel", self.build(),
                                  "-o", self.tmp / "out"],
                           "hbreak kvm_age_gfn", "continue", "delete")
        self.assertRegex(said, rf"Breakpoint 1, kvm_age_gfn \(kvm=.* at \S*{MMU}:\d+")
        self.assertExit(done, 0)

    @full_only
    def test_the_selftests_pass_alone_and_beside_a_driver(self):
        said = self.kvmpress(0, "selftest", "--kernel", self.build())
        self.assertGreaterEqual(len(re.findall(r"(?m)^ok \d+ \w+$", said)), 4, said)
        said = self.kvmpress(0, "selftest", "--kernel", self.build(), "dirty_log_perf_test",
                             "--set=aging.driver=lru_gen")
        self.assertRegex(said, r"passes of lru_gen beside it: [1-9]")

    @full_only
    def test_the_selftest_of_aging_fails_a_kernel_that_never_says_young(self):
        said = self.kvmpress(1, "selftest", "--kernel", self.build(self.patch(*BLIND)),
                             "access_tracking_perf_test")
        self.assertRegex(said, r"idle \(40\d\d out of 4096\)\nnot ok 1 access_tracking_perf_test\n")

    @full_only
    def test_a_name_that_is_defined_twice_does_not_compile(self):
        done = run(PLAIN / "kvmpress", "build", SOURCE, self.patch(*DOUBLING), cwd=self.tmp,
                   timeout=BUILD_SECONDS)
        self.assertExit(done, 1, "it does not compile", "multiple definition of `kvm_vcpu_kick'")

    @full_only
    def test_other_architectures_and_the_newest_source_build_and_pass(self):
        for source, arch in ((SOURCE, "aarch64"), (SOURCE, "ppc64le"), ("apt:7.3", "x86_64")):
            with self.subTest(source, arch=arch):
                self.kvmpress(0, "stress", "--tier=exact", "--arch", arch, "--kernel",
                              self.build("--arch", arch, source=source))

    @full_only
    def test_healthy_kernels_elsewhere_pass_the_selftest_of_aging(self):
        for source, arch in ((SOURCE, "aarch64"), ("apt:7.3", "x86_64")):
            with self.subTest(source, arch=arch):
                said = self.kvmpress(0, "selftest", "access_tracking_perf_test", "--arch", arch,
                                     "--kernel", self.build("--arch", arch, source=source))
                self.assertIn("\nok 1 access_tracking_perf_test\n", said)
