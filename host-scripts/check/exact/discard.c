// SPDX-License-Identifier: MIT
/*
 * Does each page of a discarded range read as zero, with its neighbours untouched? The ranges cross
 * memslots and page tables, and cut through THPs. Reads map the zero page, which aging must pass
 * over. A freed page may hold zeroes by chance, but would lose the writes that follow.
 */
#include "check/exact/model/folios.h"
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

#define DISCARD "write all; discard range; read all; age; write all; read vmm all"

static void discard_thps(struct exact *exact)
{
	auto_script struct script script = { exact };
	struct error err;

	if (layout_begin(&script, LAYOUT_HUGE, 0, &err)) {
		exact_report(exact, "THPs", &err);
		return;
	}
	script_draw_range(&script, 0, script.pages, 3 * thp_span());
	layout_thin_out(&script, 0, script.pages);
	for (int turn = 0; turn < 2; turn++, script_flip(&script)) {
		layout_build_thps(&script);
		script_add(&script, DISCARD);
	}
	script_report(&script, "subpages of THPs", TALLY_DISCARDED);
}

static int run(struct exact *exact, struct error *err)
{
	part_run(exact, &(struct part){ "small pages", DISCARD, TALLY_DISCARDED, 0, LAYOUT_WIDE });
	discard_thps(exact);
	part_run(exact, &(struct part){ "pages of other kinds", DISCARD, TALLY_DISCARDED });
	return 0;
}

const struct check discard = {
	"discard",
	.catches = "an unmap that misses a part of its range, or reaches beyond it",
	.exact = run,
};
