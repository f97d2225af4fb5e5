// SPDX-License-Identifier: MIT
/*
 * The first lines of splats, as Linux 6.1 to 7.3 print them. "WARNING: " alone is not one: notices
 * about the command line, the firmware and the CPU's mitigations start with it too. Nor is "page
 * dumped because", which a page that merely cannot be migrated gets.
 */
#include "kernelfs/splat.h"

#include <fnmatch.h>

#include "common/util.h"

static const char *const splats[] = {
	/* WARN(), in its old and its new form, and the stack unwinders. */
	"WARNING: CPU: * PID: *",
	"WARNING: *at *, CPU#*",
	"WARNING: * at *+0x*",
	"WARNING: kernel stack *",
	"WARNING: stack recursion *",

	/* Crashes. "BUG: " also starts the reports of bad pages and counters, KASAN and KFENCE. */
	"BUG: *",
	"kernel BUG at *",
	"Oops*",
	"Internal error: *",
	"Unable to handle kernel *",
	"general protection fault*",
	"Kernel panic*",
	"*nVHE hyp @(BUG|panic) at*",
	"Thread overran stack*",

	/* Stalls. */
	"*BUG: soft lockup*",
	"*[Hh]ard LOCKUP*",
	"INFO: task * blocked *for more than *",
	"*INFO: * detected *stall*",
	"*INFO: * self-detected stall*",
	"*csd: * non-responsive CSD lock*",
	"KVM: CPU * seems to be stuck*",

	/* lockdep. */
	"WARNING: possible *",
	"WARNING: *-safe -> *-unsafe lock order*",
	"WARNING: inconsistent lock state*",
	"WARNING: chain_key collision*",
	"WARNING: Nested lock was not taken*",
	"WARNING: bad @(unlock balance|contention) detected*",
	"WARNING: held lock freed*",
	"WARNING: * still has locks held*",
	"WARNING: lock held when returning *",
	"WARNING: suspicious RCU usage*",
	"\\[ BUG: *",
	"INFO: trying to register non-static key*",

	/* The other debugging options: UBSAN, lists, slabs, the maple tree, poison and leaks. */
	"UBSAN: *",
	"list_* corruption*",
	"list_add double add*",
	"BUG * (*): *",
	"BUG at *",
	"\\[* overwritten\\] 0x*",
	"pagealloc: @(single bit error|memory corruption)*",
	"page dumped because: VM_@(BUG|WARN)_ON*",
	"*tree is corrupted: *",
	"*percpu_ref underflow*",
	"kmemleak: * new suspected memory leaks*",

	/* What mm only prints, with no WARN() or taint. */
	"?(*: )@(Bad|Unused) swap @(file|offset) entry *",
	"unrecognized swap entry *",
	"*: bad p[gum4]d *",
	"*: Corrupted page table at *",
	"*Decompression error from zswap*",
	"*Unexpected gfp: *",
	"Huh VM_FAULT_OOM leaked out*",

	/* KVM's page tables. */
	"*@(Invalid|Unexpected) SPTE change*",
	"*SPTE * shadow-present at free*",
	"*reserved bits set on MMU-present spte*",
	"*Unexpected L2 read permission error*",
	"KVM: TLB * invalidation hcall failed*",
	"KVM: Got @(unsupported MMU fault|radix HV page fault)*",
	"KVM: Oops, *",
};

bool is_splat(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(splats); i++)
		if (!fnmatch(splats[i], text, FNM_EXTMATCH))
			return true;
	return false;
}
