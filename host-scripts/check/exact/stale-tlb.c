// SPDX-License-Identifier: MIT
/*
 * Does KVM flush the TLB when it takes a page or its write access away? A vCPU stays inside the
 * guest and keeps writing that page. An interrupt may flush by chance, so each step is done often.
 */
#include "check/exact/model/busy.h"
#include "check/exact/script/parts.h"

#define OFTEN(steps) steps ";" steps ";" steps
#define COLLECTIONS "write one; log on one busy;" OFTEN("collect busy") "; collect; log off one"
#define SMALL .backings = WITH(ANON), LAYOUT_SMALL

static const struct part parts[] = {
	{ "the dirty bitmap", COLLECTIONS, SMALL, LOG_BITMAP },
	{ "the dirty bitmap with manual clearing", COLLECTIONS, SMALL, LOG_MANUAL },
	{ "the dirty ring", COLLECTIONS, SMALL, LOG_RING },
	{ "discards and evictions", OFTEN("discard one busy; write one; evict one busy; read one"),
	  SMALL },
	{ "a fork and mprotect()",
	  "write one; fork busy; read child one;" OFTEN("protect read one busy; protect write one"),
	  SMALL },
	{ "a guest_memfd", "write one; discard one busy", .backings = WITH(GUEST_MEMFD) },
	{ "a THP",
	  "write one; split one busy; collapse one busy; log on one busy; collect busy;"
	  "collect; log off one busy; discard every busy",
	  .backings = WITH(ANON), LAYOUT_ASKING },
	{},
};

static int run(struct exact *exact, struct error *err)
{
	if (busy_check(exact, err))
		return -1;
	parts_run(exact, parts);
	return 0;
}

const struct check stale_tlb = {
	"stale-tlb",
	.catches = "a missing TLB flush, by which a running vCPU keeps what KVM has taken back",
	.exact = run,
};
