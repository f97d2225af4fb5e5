// SPDX-License-Identifier: MIT
/*
 * Are a nested guest's accesses seen, and its parent's still? Both have touched every page, so KVM
 * maps each for both. In three rounds through each method, every page is touched by the parent, is
 * touched by the nested guest, and is left idle.
 */
#include "check/exact/aging/method.h"

#define PERIOD 3

static int rounds(struct trial *trial, struct error *err)
{
	struct exact *exact = trial->exact;
	auto_free unsigned int *phases = pattern_of_phases(exact, PERIOD);

	for (unsigned int round = 0; round < PERIOD; round++) {
		for_each_used(page, exact) {
			unsigned int phase = (phases[page] + round) % PERIOD;

			trial->asked[page] = true;
			trial->touches[page] =
				phase ? guest_any_touch(exact) | (phase == 2 ? TOUCH_NESTED : 0) :
					TOUCH_NONE;
		}
		/* What one writes the other must read, so that a stale mapping of either shows. */
		if (guest_touch_all(exact, TOUCH_WRITE | (round % 2 ? TOUCH_NESTED : 0), err) ||
		    guest_touch_all(exact, TOUCH_READ | (round % 2 ? 0 : TOUCH_NESTED), err) ||
		    trial_run(trial, err))
			return -1;
	}
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	if (exact_needs_swap(exact, err) ||
	    guest_start(exact, LAYOUT_NARROW, (struct vm){ .nests = true }, err))
		return -1;
	return methods_try((struct trial){ exact }, rounds, err);
}

const struct check nested = {
	"nested",
	.catches = "aging that misses a nested guest's accesses, or then its parent's",
	.exact = run,
};
