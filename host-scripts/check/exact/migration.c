// SPDX-License-Identifier: MIT
/*
 * Does KVM follow a page that the host moves or copies? Each time, the guest must read its old
 * values, and the VMM must see what the guest writes next.
 */
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

#define FOLLOW ";read all; write all; read vmm all"
#define SPARE_SIZE (16 * MIB)

static const struct part parts[] = {
	{ "copy-on-write", "write all; fork; read all; write vmm some; write rest" FOLLOW,
	  TALLY_ACCESSES, 0, LAYOUT_NARROW },
	{ "a collapse into THPs", "cold all; write all; collapse range" FOLLOW, TALLY_MOVED, 0,
	  LAYOUT_HUGE },
	{ "a collapse of shmem", "write all; collapse range" FOLLOW, TALLY_MOVED, WITH(MEMFD),
	  LAYOUT_TABLES },
	{ "khugepaged", "write vmm all; write all; collapse khugepaged range" FOLLOW, TALLY_MOVED,
	  WITH_SWAP, LAYOUT_TABLES },
	/* After the split, the guest's reads map that THP by PTEs. */
	{ "a THP of shmem that khugepaged maps huge again",
	  "write all; split all; read all; collapse khugepaged every" FOLLOW, TALLY_ACCESSES,
	  WITH(MEMFD) },
	{ "a split PMD", "write all; split some" FOLLOW, TALLY_ACCESSES, WITH_SWAP },
	{ "move_pages()", "write all; migrate range" FOLLOW, TALLY_MOVED },
	{ "mbind()", "write all; migrate mbind range" FOLLOW, TALLY_MOVED, WITH_SWAP,
	  LAYOUT_SMALL },
	{ "MADV_SOFT_OFFLINE", "write all; poison soft some" FOLLOW, TALLY_ACCESSES, WITH(ANON),
	  LAYOUT_SMALL },
	{ "NUMA balancing", "write all; migrate range; migrate balancing some" FOLLOW, TALLY_MOVED,
	  WITH(ANON), LAYOUT_SMALL, .slow = true },
	{},
};

/*
 * Compaction moves pages up into free memory, which the host makes by filling another memslot and
 * freeing it. A zone may give out its highest or its lowest pages first, so both orders are tried.
 */
static void try_compaction(struct exact *exact)
{
	size_t pages = 2 * MIB / getpagesize(), spare = SPARE_SIZE / getpagesize();
	auto_script struct script script = { exact };

	guest_plan_add(&script.list.guest, (struct slot){ GIB, 0, pages, exact->backing });
	guest_plan_add(&script.list.guest, (struct slot){ 2 * GIB, SPARE_SIZE, spare });
	script_begin(&script);
	memset(script.all + pages, false, spare);
	memset(script.range + pages, true, spare);
	script_add(&script,
		   "write vmm range; write all; discard range; migrate compaction all" FOLLOW);
	script_add(&script, "discard all; write all; write vmm range; discard range;"
			    "migrate compaction all" FOLLOW);
	script_report(&script, "compaction", TALLY_MOVED);
}

static int run(struct exact *exact, struct error *err)
{
	try_compaction(exact);
	parts_run(exact, parts);
	return 0;
}

const struct check migration = {
	"migration",
	.catches = "a page that the host moves or copies, while KVM still maps the old one",
	.exact = run,
};
