// SPDX-License-Identifier: MIT
/*
 * Does the guest lose the right to write or read a page whenever the VMM does? It has written each
 * page first, so that KVM has a writable entry to give up.
 */
#include "check/exact/script/parts.h"

#define WITH_USERFAULTFD (WITH_SWAP | WITH(HUGETLB) | WITH(PRIVATE_HUGETLB))

static const struct part parts[] = {
	{ "mprotect()",
	  "write all; protect read range; write all; read all; protect none range; read all;"
	  "protect write range; write all; read vmm all",
	  TALLY_REFUSED, WITH_A_VMA },
	{ "userfaultfd's write protection",
	  "write all; trap write range; write all; trap write range; read all; write all; trap off range",
	  .backings = WITH_USERFAULTFD },
	{ "userfaultfd's protection against reads",
	  "write all; trap access range; read all; trap access range; write all; trap off range",
	  .backings = WITH_USERFAULTFD },
	{ "PAGEMAP_SCAN", "write all; trap async every; write all; trap scan range; write all",
	  .backings = WITH_A_VMA },
	{ "soft-dirty bits", "write all; soft-dirty; read some; write all",
	  .backings = WITH_SWAP | WITH(FILE) | WITH(PRIVATE_FILE) },
	{ "writeback", "write all; sync range; write all; sync every; read disk all",
	  .backings = WITH(FILE) },
	{},
};

static int run(struct exact *exact, struct error *err)
{
	parts_run(exact, parts);
	return 0;
}

const struct check protection = {
	"protection",
	.catches = "a write that escapes mprotect(), userfaultfd, soft-dirty bits or writeback",
	.exact = run,
};
