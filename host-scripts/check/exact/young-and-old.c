// SPDX-License-Identifier: MIT
/*
 * Are exactly the touched pages young? In six rounds through each method, every page is read,
 * written and left idle, first as a fresh page and then back from swap. Each page starts at a
 * random point of that cycle, so every round has a random pattern, and the rounds add up to its
 * complement.
 */
#include "check/exact/aging/method.h"

#define PERIOD 6
#define BACK_FROM_SWAP 3

static const enum touch cycle[BACK_FROM_SWAP] = { TOUCH_READ, TOUCH_WRITE, TOUCH_NONE };

static const char *describe(const struct trial *trial, size_t page)
{
	const unsigned int *phases = trial->context;

	return phases[page] < BACK_FROM_SWAP ? "fresh" : "back from swap";
}

/* Discards or evicts the pages that begin a half of the cycle, and then touches every page. */
static int renew(struct exact *exact, const unsigned int *phases, bool all, struct error *err)
{
	auto_free enum touch *touches = guest_array(exact, enum touch);
	auto_free bool *evicted = guest_array(exact, bool);

	for_each_used(page, exact) {
		evicted[page] =
			all ? phases[page] >= BACK_FROM_SWAP : phases[page] == BACK_FROM_SWAP;
		touches[page] = guest_any_touch(exact);
		if (phases[page])
			continue;
		touches[page] = TOUCH_WRITE;
		if (guest_discard(exact, page, 1, err))
			return -1;
	}
	return guest_evict(exact, evicted, err) ?: guest_touch(exact, touches, err);
}

static int rounds(struct trial *trial, struct error *err)
{
	unsigned int *phases = (unsigned int *)trial->context;
	struct exact *exact = trial->exact;

	for (int round = 0; round < PERIOD; round++) {
		for_each_used(page, exact) {
			phases[page] = (phases[page] + 1) % PERIOD;
			trial->asked[page] = true;
			trial->touches[page] = cycle[phases[page] % BACK_FROM_SWAP];
		}
		if (renew(exact, phases, false, err) || trial_run(trial, err))
			return -1;
	}
	if (!trial->method->finish)
		return 0;
	/* That leaves every page evicted, so those that are to be fresh must be made anew. */
	if (trial->method->finish(trial, err))
		return -1;
	for_each_used(page, exact)
		if (phases[page] < BACK_FROM_SWAP && guest_discard(exact, page, 1, err))
			return -1;
	return guest_touch_all(exact, TOUCH_WRITE, err);
}

static int run(struct exact *exact, struct error *err)
{
	auto_free unsigned int *phases = NULL;

	if (exact_needs_swap(exact, err) || guest_start(exact, LAYOUT_WIDE, (struct vm){}, err))
		return -1;
	phases = pattern_of_phases(exact, PERIOD);
	if (guest_touch_all(exact, TOUCH_WRITE, err) || renew(exact, phases, true, err))
		return -1;
	return methods_try((struct trial){ exact, .describe = describe, .context = phases }, rounds,
			   err);
}

const struct check young_and_old = {
	"young-and-old",
	.catches = "a page whose access is missed or never cleared, by any aging method",
	.exact = run,
};
