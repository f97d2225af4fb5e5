// SPDX-License-Identifier: MIT
/* Lays out the memslots, and builds THPs of every kind in them. */
#include "check/exact/layout.h"

#include <sys/mman.h>

#include "check/exact/guest.h"

#define TABLE_ENTRIES 512
#define MARGIN 12
#define OTHER_SUBPAGES 3

size_t thp_span(void)
{
	return huge_page_size() / getpagesize();
}

static void plan_small(struct ram *ram, size_t pages, enum backing backing)
{
	const uint64_t page = ram->page_size;
	/* So that the host's tables begin elsewhere than KVM's. */
	const uint64_t first = TABLE_ENTRIES - pages / 2 - MARGIN / 2, rest = first + pages;
	const struct slot slots[] = {
		{ GIB - MARGIN * page, first * page, pages, backing },
		{ 4 * GIB - 9 * page, rest * page, 19, backing },
		{ 4 * GIB + 10 * page, (rest + 20) * page, 21, backing, .logged = true },
		{ 5 * GIB + 7 * page, (rest + 41) * page, 1, backing },
		{ 6 * GIB, (rest + 43) * page, 15, backing ?: BACKING_MEMFD },
	};

	memcpy(ram->slots, slots, sizeof(slots));
}

/* Both of the unaligned THPs also have their halves in two memslots. */
static void plan_huge(struct ram *ram)
{
	const uint64_t huge = huge_page_size(), odd = 3 * GIB + 3 * ram->page_size;
	const size_t span = thp_span();
	const struct slot slots[] = {
		{ GIB - huge, 0, 2 * span },
		{ 2 * GIB, 2 * huge, 2 * span, .logged = true },
		{ odd, 4 * huge, span / 2 },
		{ odd + huge / 2, 4 * huge + huge / 2, span },
		{ odd + huge + huge / 2, 5 * huge + huge / 2, span / 2 },
		{ 4 * GIB, 6 * huge, 4 * span },
	};

	memcpy(ram->slots, slots, sizeof(slots));
}

void layout_plan(struct ram *ram, enum layout layout, enum backing backing)
{
	*ram = (struct ram){ .page_size = getpagesize() };
	if (layout == LAYOUT_HUGE)
		plan_huge(ram);
	else
		plan_small(ram, layout == LAYOUT_WIDE ? TABLE_ENTRIES + 2 * MARGIN : 140, backing);
}

const char *thp_describe(size_t page)
{
	static const char *const texts[THP_KINDS] = {
		[THP_MAPPED_HUGE] = "in a THP that KVM maps huge",
		[THP_LOGGED] = "in a THP that KVM maps small for the dirty log",
		[THP_UNALIGNED] = "in a THP across two unaligned memslots",
		[THP_PTE_MAPPED] = "in a THP that the host maps by PTEs",
		[THP_SPLIT] = "in a THP that was split",
	};

	return texts[thp_kind_of(page)];
}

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

/* To protect one page splits only the PMD. To make one page cold splits the THP itself. */
static void take_apart(const struct ram *ram, size_t page)
{
	uint8_t *start = ram_host_address(ram, page);

	if (thp_kind_of(page) == THP_PTE_MAPPED && !mprotect(start, ram->page_size, PROT_READ))
		mprotect(start, ram->page_size, PROT_READ | PROT_WRITE);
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
