# SPDX-License-Identifier: MIT
"""The coverage of patches to Debian's Linux 7.3, line by line. Each first build takes minutes."""
import shutil
from pathlib import Path

from cli.marked import marks_in
from lab.edits import write_patch
from lab.results import ResultCase
from support import PLAIN, full_only, run

SOURCE = "apt:7.3"
BUILD_SECONDS = 5400
ARCHES = ("x86_64", "aarch64", "ppc64le")
# A new line starts with its mark on each of those.
MARKS = {"r": "ran", "o": "one way", "N": "NEVER", "A": "NO CODE", "-": ""}
SHARED = [
    ("mm/internal.h", "\tyoung |= mmu_notifier_clear_young(vma->vm_mm, addr, addr + nr *", """\
--- \t/* No folio is this large. */
ooo \tif (folio_order(pfn_folio(pte_pfn(ptep_get(ptep)))) == 11)
NNN \t\treturn young | mmu_notifier_clear_young(vma->vm_mm, addr,
NNN \t\t\t\t\t\t\taddr + PAGE_SIZE);
"""),
    ("mm/vmscan.c", "#define get_memcg_bin(bin)", """\
--- #undef get_memcg_gen
rrr #define get_memcg_gen(seq)\t((unsigned long)(seq) % MEMCG_NR_GENS)
NNN #define complain(nr)\tpr_warn("lru_gen: %u pages\\n", nr)
"""),
    ("mm/vmscan.c", "\tif (spin_is_contended(pvmw->ptl))", """\
AAA \tVM_WARN_ON_ONCE(!nr);
ooo \tif (nr > PTRS_PER_PTE)
NNN \t\tcomplain(nr);
ooo \tif (!arch_has_hw_pte_young())
NNr \t\tbarrier();
--- #ifdef CONFIG_ARM64
ArA \tbarrier();
--- #endif
"""),
    ("mm/vmscan.c", "\tif (sysfs_create_group(mm_kobj, &lru_gen_attr_group))", """\
rrr \tpr_info("lru_gen: at boot\\n");
"""),
    ("mm/vmscan.c", "\tset_freezable();", """\
rrr \tpr_info("lru_gen: in kswapd\\n");
"""),
    ("virt/kvm/kvm_main.c", "\treturn kvm_age_hva_range_no_flush(mn, start, end, kvm_age", """\
rrr \tif (start & PAGE_SIZE)
rrr \t\tbarrier();
"""),
]
X86 = [
    ("arch/x86/kvm/mmu/tdp_mmu.c", "\tif (spte_ad_enabled(iter->old_spte))\n\t\tnew_spte", """\
oAA \tif (!spte_ad_enabled(iter->old_spte) && iter->level > PG_LEVEL_4K)
NAA \t\treturn;
"""),
    ("arch/x86/kvm/mmu/mmu.c", "\tif (tdp_mmu_enabled)\n\t\tyoung = kvm_tdp_mmu_age_gfn_range", """\
rAA \tif (!tdp_enabled)
rAA \t\tbarrier();
"""),
]


class RealCoverage(ResultCase):
    def kvmpress(self, code, *args):
        done = run(PLAIN / "kvmpress", *args, timeout=BUILD_SECONDS, cwd=self.tmp)
        self.assertExit(done, code)
        return done.stdout

    def kernel(self):
        return Path(self.kvmpress(0, "build", SOURCE).strip())

    def series(self, code, edits, *args):
        tree, entry = (self.kernel() / "origin").read_text().split()
        self.marks = write_patch(self.tmp / "patch", "Test", edits, lambda file: run(
            "git", f"--git-dir={entry}/git", "show", f"{tree}:{file}", check=True).stdout)
        return " ".join(self.kvmpress(code, "series", SOURCE, "--patch=patch", "--no-cost", "-o",
                                      "out", *args).split())

    @full_only
    def test_each_line_has_the_right_mark_on_each_architecture(self):
        page = self.series(0, SHARED + X86, *(f"--arch={arch}" for arch in ARCHES))
        added = marks_in(self.tmp / "out/coverage.txt")
        self.assertEqual(len(added), len(self.marks))
        for (text, got), wanted in zip(added, self.marks):
            self.assertEqual(got, [MARKS[letter] for letter in wanted], text)
        self.assertRegex(page, r": pass, but 6 of 19 changed lines never ran")
        self.assertIn("AMD CPU with the TDP MMU, the older MMU and shadow paging", page)

    @full_only
    def test_an_undeclared_name_fails_wherever_it_is(self):
        for file, before in (("arch/x86/kvm/vmx/vmx.c", "\tvmx->vpid = allocate_vpid();"),
                             ("mm/ksm.c", "\tset_user_nice(current, 5);"),
                             ("drivers/block/zram/zram_drv.c", "\tret = class_register("),
                             ("arch/arm64/kvm/mmu.c", "\treturn KVM_PGT_FN(kvm_pgtable_stage2_t")):
            with self.subTest(file):
                shutil.rmtree(self.tmp / "out", ignore_errors=True)
                page = self.series(1, [(file, before, "--- \tundeclared++;\n")], "--only=discard")
                self.assertRegex(page, rf"does not compile {file}:\d+:\d+: error: 'undeclared'")

    @full_only
    def test_it_outlasts_a_failed_check_but_not_a_crash(self):
        place = ("arch/x86/kvm/mmu/mmu.c", "\tif (tdp_mmu_enabled)\n\t\tyoung = kvm_tdp_mmu_age")
        flags = ("--only=young-and-old", "--set=lab.append=kvm.tdp_mmu=1")
        edit = (*place, "--- \tif (range->start % 64 == 5)\n--- \t\treturn false;\n")
        self.assertIn(": fail, and 2 of 2 changed lines ran", self.series(1, [edit], *flags))
        self.assertIn(": fail, and 2 of 2 changed lines ran",
                      self.series(1, [edit], "--each", *flags))
        shutil.rmtree(self.tmp / "out")
        page = self.series(1, [(*place, "--- \t*(volatile int *)NULL = 1;\n")], *flags)
        self.assertRegex(page, ": fail, and the coverage is missing")
        self.assertNotIn("never ran", page)

    @full_only
    def test_whole_functions_of_a_built_kernel(self):
        said = self.kvmpress(0, "stress", "--tier=exact", "--kernel", self.kernel(), "-o", "out",
                             "--coverage=kvm_age_gfn,virt/kvm/vfio.c:kvm_vfio_create")
        self.assertIn("arch/x86/kvm/mmu/mmu.c: 7 of 7 lines ran (100%)", said)
        self.assertRegex(said, r"vfio.c: 0 of \d+ lines ran.*\n# +never called: kvm_vfio_create")
