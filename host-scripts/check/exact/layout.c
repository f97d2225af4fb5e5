// SPDX-License-Identifier: MIT
/* Lays out the memslots. */
#include "check/exact/layout.h"

#define TABLE_ENTRIES 512
#define MARGIN 12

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
