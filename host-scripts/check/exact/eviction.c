// SPDX-License-Identifier: MIT
/*
 * Is an evicted page gone from KVM too, and does it return with its last value? Evict a random
 * pattern of single pages and ranges, then its complement, then all pages, and then whole THPs.
 * When the guest reads a page, that must fault, and so map the page in the host again. This shows a
 * stale mapping even while the page that it leads to still holds the right value.
 */
#include <sys/mman.h>

#include "check/exact/thps.h"

#define LONGEST_RANGE 40

/* Reclaim has only started the writes. Until a page is freed, it would not be read from disk. */
static int free_swap_cache(struct exact *exact, struct error *err)
{
	auto_free unsigned char *cached = guest_array(exact, unsigned char);
	const struct ram *ram = &exact->ram;

	for (uint64_t start = clock_ns(); seconds_since(start) < exact->patience; sleep_ms(5)) {
		size_t left = 0;

		for_each_slot(slot, ram)
			if (mincore(ram->start + slot->offset, slot->pages * ram->page_size,
				    cached + slot->first))
				return error_sys(err, "mincore() fails");
		for_each_used(page, exact)
			left += cached[page] & 1;
		if (!left)
			return 0;
		guest_drain(exact);
		if (guest_reclaim(exact, left, err))
			return -1;
		exact_pulse(exact);
	}
	return error_set(
		err, STATUS_FAIL,
		"evicted pages are never freed, so something still holds a reference to them");
}

static int read_back(struct exact *exact, const bool *evicted, bool huge, uint64_t *returned,
		     struct error *err)
{
	struct wrong_pages wrong = {};

	if (guest_touch_all(exact, TOUCH_READ, err) || guest_look(exact, err))
		return error_wrap(err, "after an eviction");
	for_each_used(page, exact) {
		if (evicted[page] && !exact->frames[page])
			wrong_add(&wrong, &exact->ram, page, "%s%swas read without a fault",
				  huge ? thp_describe(page) : "", huge ? ", " : "");
		*returned += evicted[page];
	}
	return wrong_check(&wrong, err, "KVM still maps pages that were evicted");
}

/*
 * Each page is written anew, so that an earlier copy of it in swap is out of date. If all pages are
 * chosen, they are freed too; reclaim cannot do that for only some.
 */
static int evict_and_read(struct exact *exact, const bool *chosen, bool huge, uint64_t *returned,
			  struct error *err)
{
	if (guest_touch_all(exact, TOUCH_WRITE, err) || guest_evict(exact, chosen, err) ||
	    (!memchr(chosen, false, exact->ram.pages) && free_swap_cache(exact, err)))
		return -1;
	return read_back(exact, chosen, huge, returned, err);
}

static void report_returned(struct exact *exact, const char *part, uint64_t count)
{
	exact_count(exact, part, count, "faulted back with their last value",
		    "%s that faulted back with their last value", part);
}

static int evict_small_pages(struct exact *exact, struct error *err)
{
	auto_free bool *pattern = pattern_of_runs(exact, LONGEST_RANGE);
	uint64_t returned = 0;

	for (int turn = 0; turn < 2; turn++, pattern_complement(exact, pattern))
		if (evict_and_read(exact, pattern, false, &returned, err))
			return -1;
	if (evict_and_read(exact, exact->used, false, &returned, err))
		return -1;
	report_returned(exact, "small pages", returned);
	return 0;
}

/*
 * One THP that KVM maps small is checked in every subpage. All are freed before the guest reads,
 * since one fault would map the whole of a THP that is still in the swap cache.
 */
static int evict_thps(struct exact *exact, struct error *err)
{
	auto_free bool *all = NULL;
	uint64_t returned = 0;

	if (guest_start_written(exact, LAYOUT_HUGE, (struct vm){}, err))
		return -1;
	memset(exact->used + 2 * THP_UNALIGNED * thp_span(), true, thp_span());
	all = memset(guest_array(exact, bool), true, exact->ram.pages);
	if (evict_and_read(exact, all, true, &returned, err))
		return -1;
	report_returned(exact, "subpages of THPs", returned);
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	if (guest_start(exact, LAYOUT_WIDE, (struct vm){}, err) || evict_small_pages(exact, err))
		return -1;
	if (evict_thps(exact, err))
		exact_report(exact, "THPs", err);
	return 0;
}

const struct check eviction = {
	"eviction",
	.catches = "an evicted page that KVM still maps, or that loses its last write",
	.exact = run,
};
