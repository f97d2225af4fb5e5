// SPDX-License-Identifier: MIT
/*
 * Is a THP young exactly if one of its subpages was touched? In three rounds through each method,
 * every THP is read, written and left idle. Of the two of each kind, one is touched at its first
 * and at its last subpage, and the other at random ones. Once a THP is split, only that subpage is
 * young.
 */
#include "check/exact/aging/method.h"
#include "check/exact/thps.h"

#define PERIOD 3

static const char *describe(const struct trial *trial, size_t page)
{
	return thp_describe(page);
}

static void plan_thp(struct trial *trial, size_t first, enum touch touch)
{
	struct exact *exact = trial->exact;
	size_t span = thp_span(), edge = touch == TOUCH_READ ? span - 1 : 0;
	size_t chosen = first + (first / span % 2 ? dice_roll(&exact->dice, span) : edge);

	exact->used[chosen] = true;
	for (size_t page = first; page < first + span; page++) {
		trial->asked[page] = page == chosen || thp_kind_of(page) == THP_SPLIT;
		trial->touches[page] = page == chosen ? touch : TOUCH_NONE;
	}
}

static int rounds(struct trial *trial, struct error *err)
{
	struct exact *exact = trial->exact;
	auto_free unsigned int *phases = pattern_of_phases(exact, PERIOD);

	for (unsigned int round = 0; round < PERIOD; round++) {
		thps_choose_pages(exact);
		for (size_t first = 0; first < exact->ram.pages; first += thp_span())
			plan_thp(trial, first, (phases[first] + round) % PERIOD);
		if (thps_build(exact, err) || trial_run(trial, err))
			return -1;
	}
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	if (exact_needs_thp(exact, err) || guest_start(exact, LAYOUT_HUGE, (struct vm){}, err))
		return -1;
	return methods_try((struct trial){ exact, .huge = true, .describe = describe }, rounds,
			   err);
}

const struct check huge_pages = {
	"huge-pages",
	.catches = "aging that looks at only a part of a THP, however KVM or the host maps it",
	.exact = run,
};
