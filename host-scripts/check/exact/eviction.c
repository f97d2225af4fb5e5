// SPDX-License-Identifier: MIT
/*
 * Is an evicted page gone from KVM too, and does it return with its last value? Each page is
 * written anew first, so that an earlier copy of it in swap is out of date.
 */
#include "check/exact/model/folios.h"
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

#define IN_PART "write all; evict range; read all;"
#define ALL_THE_WAY "write all; evict every; drop every; read all;"

static const struct part parts[] = {
	{ "pages of other kinds", IN_PART ALL_THE_WAY "read vmm all", TALLY_EVICTED,
	  WITH_SWAP | WITH(FILE) | WITH(PRIVATE_FILE) },
	{ "pages in zram", "swap zram;" IN_PART "write all; evict every; swap disk; read all",
	  TALLY_EVICTED, WITH_SWAP },
	{ "pages in zswap", "swap zswap;" IN_PART ALL_THE_WAY, TALLY_EVICTED, WITH_SWAP,
	  LAYOUT_SMALL },
	{ "pages that were written after MADV_FREE",
	  "write all; free every; write some; evict every; read all", TALLY_EVICTED, WITH(ANON) },
	{},
};

static void evict_small_pages(struct exact *exact)
{
	auto_script struct script script = { exact };
	struct error never;

	layout_begin(&script, LAYOUT_WIDE, 0, &never);
	for (int turn = 0; turn < 2; turn++, script_flip(&script))
		script_add(&script, IN_PART);
	script_add(&script, ALL_THE_WAY);
	script_report(&script, "small pages", TALLY_EVICTED);
}

/*
 * One THP that KVM maps small is checked in every subpage. All are freed before the guest reads,
 * since one fault would map the whole of a THP that is still in the swap cache.
 */
static void evict_thps(struct exact *exact)
{
	auto_script struct script script = { exact };
	struct error err;

	if (layout_begin(&script, LAYOUT_HUGE, 0, &err)) {
		exact_report(exact, "THPs", &err);
		return;
	}
	layout_build_thps(&script);
	memset(script.all + 2 * THP_UNALIGNED * thp_span(), true, thp_span());
	script_add(&script, ALL_THE_WAY);
	script_report(&script, "subpages of THPs", TALLY_EVICTED);
}

static int run(struct exact *exact, struct error *err)
{
	evict_small_pages(exact);
	evict_thps(exact);
	parts_run(exact, parts);
	return 0;
}

const struct check eviction = {
	"eviction",
	.catches = "an evicted page that KVM still maps, or that loses its last write",
	.exact = run,
};
