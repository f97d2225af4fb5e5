// SPDX-License-Identifier: MIT
/* Does the guest find its memory exactly where the memslots are, in all that QEMU makes of them? */
#include "check/exact/script/parts.h"

#define MOVABLE (WITH_SWAP | WITH(HUGETLB))
/* Both memslots map each page, and an invalidation, the dirty log and aging must reach both. */
#define SECOND_VIEW(way)                                                                           \
	"write all; read " way " all; evict range; read " way " all; write " way " all; read all;" \
	"discard range; read " way " all; log on all; write " way " all; collect; write " way      \
	" some; collect; log off all; write all; read " way " all; clear METHOD all; read " way    \
	" some; ask METHOD all"

static const struct part parts[] = {
	{ "deleting memslots",
	  "write all; slot delete half; read all; write all; slot add half; read all; write all; read vmm all",
	  TALLY_REFUSED },
	{ "deleting memslots across page tables",
	  "write all; slot delete half; read all; slot add half", TALLY_REFUSED, 0, LAYOUT_WIDE },
	{ "moving memslots",
	  "write all; slot move half; read all; write all; discard range; read all", TALLY_REFUSED,
	  MOVABLE, .aliases = true },
	{ "making memslots read-only",
	  "write all; slot read-only half; read all; write all; write vmm some; evict range; read all;"
	  "slot add half; write all; read vmm all",
	  TALLY_REFUSED, MOVABLE },
	{ "aliases", SECOND_VIEW("alias"), .backings = WITH_SWAP, LAYOUT_SMALL, .aliases = true },
	{},
};

static int run(struct exact *exact, struct error *err)
{
	parts_run(exact, parts);
	if (native_bare_arch.enter_smm)
		part_run(exact,
			 &(struct part){ "the address space of SMM", SECOND_VIEW("smm"),
					 .backings = WITH_SWAP, LAYOUT_SMALL, .aliases = true });
	return 0;
}

const struct check memslots = {
	"memslots",
	.catches = "a memslot that outlives its change, and an alias that KVM forgets",
	.exact = run,
};
