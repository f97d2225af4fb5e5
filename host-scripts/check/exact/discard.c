// SPDX-License-Identifier: MIT
/*
 * Does each page of a discarded range read as zero, with its neighbours untouched? Discard a random
 * pattern of single pages and ranges, as a balloon does, and then its complement. The ranges cross
 * memslots and page tables, and cut through THPs. The host must then see what the guest writes.
 */
#include "check/exact/thps.h"

#define LONGEST_RANGE 80

/* Reads map the zero page. A freed page may hold zeroes by chance, but would lose the writes. */
static int discard_pattern(struct exact *exact, const bool *pattern, uint64_t *zeroed,
			   struct error *err)
{
	for (size_t first = 0, count; (count = pattern_next_run(exact, pattern, &first));
	     first += count)
		if (guest_discard(exact, first, count, err))
			return -1;
	if (guest_touch_all(exact, TOUCH_READ, err) || guest_age(exact, err) ||
	    guest_check_writes(exact, err))
		return error_wrap(err, "after a discard");
	for_each_used(page, exact)
		*zeroed += pattern[page];
	return 0;
}

static int discard_both_ways(struct exact *exact, bool huge, struct error *err)
{
	const char *part = huge ? "subpages of THPs" : "small pages";
	auto_free bool *pattern = NULL;
	uint64_t zeroed = 0;

	if (guest_start(exact, huge ? LAYOUT_HUGE : LAYOUT_WIDE, (struct vm){}, err))
		return -1;
	pattern = pattern_of_runs(exact, huge ? 3 * thp_span() : LONGEST_RANGE);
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
	exact_count(exact, part, zeroed, "read as zero once discarded",
		    "%s that read as zero once discarded", part);
	return 0;
}

/* KVM writes such a page through a cached mapping of its own, and not through its page tables. */
static int discard_clock(struct exact *exact, struct error *err)
{
	const struct bare_cpu *cpu = &exact->vm.vcpus->cpu;
	struct wrong_pages wrong = {};

	for (int turn = 0; turn < 2; turn++) {
		if (guest_discard(exact, 0, 1, err))
			return -1;
		if (turn ? native_bare_arch.update_clock(cpu) :
			   native_bare_arch.publish_clock(cpu, ram_guest_address(&exact->ram, 0)))
			return error_sys_as(err, STATUS_SKIP, "KVM refuses it");
		if (vcpu_run(exact->vm.vcpus, 0, err))
			return -1;
		if (!ram_read(&exact->ram, 0, 0))
			wrong_add(&wrong, &exact->ram, 0, "holds zeroes, not the time");
	}
	return wrong_check(&wrong, err, "KVM writes to a page that was discarded");
}

static int run(struct exact *exact, struct error *err)
{
	if (discard_both_ways(exact, false, err))
		return -1;
	if (native_bare_arch.publish_clock && discard_clock(exact, err))
		exact_report(exact, "the page of kvmclock", err);
	if (exact_needs_thp(exact, err) || discard_both_ways(exact, true, err))
		exact_report(exact, "THPs", err);
	return 0;
}

const struct check discard = {
	"discard",
	.catches = "an unmap that misses a part of its range, or reaches beyond it",
	.exact = run,
};
