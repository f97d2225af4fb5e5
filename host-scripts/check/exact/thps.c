// SPDX-License-Identifier: MIT
/* Builds THPs of every kind in a guest. */
#include "check/exact/thps.h"

#define OTHER_SUBPAGES 3

void thps_choose_pages(struct exact *exact)
{
	size_t span = thp_span();

	memset(exact->used, 0, exact->ram.pages);
	for (bool *thp = exact->used; thp < exact->used + exact->ram.pages; thp += span) {
		thp[0] = thp[span - 1] = true;
		for (int i = 0; i < OTHER_SUBPAGES; i++)
			thp[dice_roll(&exact->dice, span)] = true;
	}
}

/* The advice is taken back at once, or khugepaged would mend what a check takes apart. */
static int allocate(struct exact *exact, struct error *err)
{
	const struct ram *ram = &exact->ram;

	if (ram_renew(&exact->ram, err))
		return -1;
	ram_advise(ram, 0, ram->pages, MADV_HUGEPAGE);
	for (size_t page = 0; page < ram->pages; page += thp_span())
		*(volatile uint8_t *)ram_host_address(ram, page) = 0;
	ram_advise(ram, 0, ram->pages, MADV_NOHUGEPAGE);
	return 0;
}

/*
 * To protect one page splits only the PMD. It is the last, because only then does arm64 make its
 * PTE contiguous again, and MADV_COLD splits a THP whose PTEs differ. To make one page cold splits
 * the THP itself.
 */
static void take_apart(const struct ram *ram, size_t page)
{
	uint8_t *last = ram_host_address(ram, page) + (thp_span() - 1) * ram->page_size;

	if (thp_kind_of(page) == THP_PTE_MAPPED && !mprotect(last, ram->page_size, PROT_READ))
		mprotect(last, ram->page_size, PROT_READ | PROT_WRITE);
	if (thp_kind_of(page) == THP_SPLIT)
		ram_advise(ram, page, 1, MADV_COLD);
}

static int check_kinds(struct exact *exact, bool split_yet, struct error *err)
{
	for (size_t page = 0; page < exact->ram.pages; page += thp_span()) {
		bool whole = !split_yet || thp_kind_of(page) != THP_SPLIT, is_thp;

		if (guest_is_thp(exact, page, &is_thp, err))
			return -1;
		if (is_thp == whole)
			continue;
		error_set(err, STATUS_INVALID,
			  whole ? "the host gives no THP" : "the host does not split a THP");
		return whole ? error_fix(err, "it may be short of free memory") : -1;
	}
	return 0;
}

int thps_build(struct exact *exact, struct error *err)
{
	if (allocate(exact, err) || check_kinds(exact, false, err) ||
	    guest_touch_all(exact, TOUCH_WRITE, err))
		return -1;
	for (size_t page = 0; page < exact->ram.pages; page += thp_span())
		take_apart(&exact->ram, page);
	return check_kinds(exact, true, err) ?: guest_touch_all(exact, TOUCH_READ, err);
}

int guest_start_written(struct exact *exact, enum layout layout, struct vm vm, struct error *err)
{
	if ((layout == LAYOUT_HUGE && exact_needs_thp(exact, err)) ||
	    guest_start(exact, layout, vm, err))
		return -1;
	if (layout != LAYOUT_HUGE)
		return guest_touch_all(exact, TOUCH_WRITE, err);
	thps_choose_pages(exact);
	return thps_build(exact, err);
}
