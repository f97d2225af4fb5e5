// SPDX-License-Identifier: MIT
/*
 * Does each page of a discarded range read as zero, with its neighbours untouched? Discard a random
 * pattern of single pages and ranges, as a balloon does, and then its complement. The ranges cross
 * memslots and page tables, and cut through THPs. The host must then see what the guest writes.
 */
#include "check/exact/guest.h"

#define LONGEST_RANGE 80

/* A page that was freed may hold zeroes by chance. A write to it would be lost. */
static int check_writes(struct exact *exact, struct error *err)
{
	const struct ram *ram = &exact->ram;
	struct wrong_pages wrong = {};

	if (guest_touch_all(exact, TOUCH_WRITE, err))
		return -1;
	for_each_used(page, exact) {
		uint64_t value = ram_value(ram, page, ram->versions[page]);

		wrong_compare(&wrong, ram, page, ram_read(ram, page, value), value);
	}
	return wrong_check(&wrong, err, "the host does not see the guest's writes");
}

static int discard_pattern(struct exact *exact, const bool *pattern, uint64_t *zeroed,
			   struct error *err)
{
	for (size_t first = 0, count; (count = pattern_next_run(exact, pattern, &first)); first += count)
		if (guest_discard(exact, first, count, err))
			return -1;
	if (guest_touch_all(exact, TOUCH_READ, err) || check_writes(exact, err))
		return error_wrap(err, "after a discard");
	for_each_used(page, exact)
		*zeroed += pattern[page];
	return 0;
}

static int discard_both_ways(struct exact *exact, bool huge, struct error *err)
{
	auto_free bool *pattern = NULL;
	uint64_t zeroed = 0, due = 0;

	if (guest_start(exact, huge ? LAYOUT_HUGE : LAYOUT_WIDE, (struct vm){}, err))
		return -1;
	pattern = pattern_of_runs(exact, 1, huge ? 3 * thp_span() : LONGEST_RANGE);
	if (huge)
		thps_choose_pages(exact);
	for (size_t page = 1; page < exact->ram.pages; page++)
		if (pattern[page] != pattern[page - 1])
			exact->used[page] = exact->used[page - 1] = true;
	for (int turn = 0; turn < 2; turn++) {
		if ((huge ? thps_build(exact, err) : guest_touch_all(exact, TOUCH_WRITE, err)) ||
		    discard_pattern(exact, pattern, &zeroed, err))
			return -1;
		pattern_complement(exact, pattern);
	}
	for_each_used(page, exact)
		due++;
	exact_count(exact, zeroed, due, "pages", "%s that read as zero once discarded",
		    huge ? "subpages of THPs" : "small pages");
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	if (discard_both_ways(exact, false, err))
		return -1;
	if (exact_needs_thp(exact, err) || discard_both_ways(exact, true, err))
		exact_report(exact, "THPs", err);
	return 0;
}

const struct check discard = {
	"discard",
	.catches = "an unmap that misses a part of its range, or reaches beyond it",
	.exact = run,
};
