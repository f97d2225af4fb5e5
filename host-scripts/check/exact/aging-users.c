// SPDX-License-Identifier: MIT
/*
 * Does each user of the accessed bit keep its contract with the others? DAMON and page_idle must
 * leave an access for reclaim to find, and reclaim must leave it for them. Collecting the dirty log
 * must use up none. khugepaged and kswapd, which go their own ways, must heed the guest.
 */
#include "check/exact/model/folios.h"
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"

#define KSWAPD_BYTES (48 * MIB)
#define HOT_SHARE 4

static void try_pair(struct exact *exact, const struct aging_method *first,
		     const struct aging_method *second)
{
	const char *word = second->form.word;
	auto_free char *name = xasprintf("%s beside %s", first->form.words, second->form.words);
	auto_text struct text steps = {};
	struct error noted_by_young_and_old;

	if (first->check(exact, &noted_by_young_and_old) ||
	    second->check(exact, &noted_by_young_and_old))
		return;
	if (first->user == USER_RECLAIM)
		text_addf(&steps,
			  "write all; clear METHOD all; read some; clear %s all; ask METHOD all;",
			  word);
	if (first->tells_others)
		text_addf(
			&steps,
			"write all; clear METHOD all; clear %s all; read some; ask METHOD all; ask %s %s",
			word, word, first->user == USER_RECLAIM ? "some" : "all");
	part_run(exact, &(struct part){ name, steps.data, TALLY_ANSWERS, WITH_SWAP, LAYOUT_SMALL,
					.method = first });
}

/* Of two page tables, the guest touches one, at a page that is not its first. */
static void try_khugepaged(struct exact *exact)
{
	auto_script struct script script = { exact, .method = &khugepaged_method };
	struct error err;

	if (khugepaged_method.check(exact, &err) ||
	    layout_begin(&script, LAYOUT_TABLES, WITH(ANON), &err)) {
		exact_report(exact, "khugepaged", &err);
		return;
	}
	script_add(&script, "write all");
	memset(script.all, false, script.pages);
	for (size_t first = 0; first < script.pages; first += thp_span())
		script.all[first + 1 + dice_roll(&exact->dice, thp_span() - 1)] = true;
	script_add(&script, "write all; clear METHOD all; read some; ask METHOD all");
	script_report(&script, "khugepaged", TALLY_ANSWERS);
}

static void try_kswapd(struct exact *exact)
{
	auto_script struct script script = { exact };
	size_t pages = KSWAPD_BYTES / 2 / getpagesize(), run = 16 * 4 * KIB / getpagesize();

	for (int i = 0; i < 2; i++)
		guest_plan_add(&script.list.guest,
			       (struct slot){ (i + 1) * GIB, i * KSWAPD_BYTES / 2, pages });
	script_begin(&script);
	for (size_t page = 0; page < script.pages; page++)
		script.range[page] = !(page / run % HOT_SHARE);
	script_add(&script, "write all; age; age; pressure some; read all");
	script_report(&script, "pages that kswapd took", TALLY_EVICTED);
}

static int run(struct exact *exact, struct error *err)
{
	const struct aging_method *const flag_users[] = { &page_idle_method, &damon_physical_method,
							  NULL };
	const struct aging_method *const all_users[] = { &walk_method,	  &rmap_method,
							 &classic_method, &page_idle_method,
							 &damon_method,	  NULL };

	for_each_entry(first, all_users)
		for_each_entry(second, flag_users)
			if (first->user != second->user)
				try_pair(exact, first, second);
	part_run(
		exact,
		&(struct part){
			"aging beside the dirty log",
			"log on all; write all; clear METHOD all; write some; collect; ask METHOD all",
			TALLY_ANSWERS, WITH_SWAP, LAYOUT_SMALL });
	try_khugepaged(exact);
	if (exact->thorough)
		try_kswapd(exact);
	return 0;
}

const struct check aging_users = {
	"aging-users",
	.catches = "a user of the accessed bit that robs another, or that does not hear the guest",
	.exact = run,
};
