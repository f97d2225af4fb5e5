// SPDX-License-Identifier: MIT
/* Lays out the memslots, and adds the steps that give them their folios. */
#include "check/exact/script/layout.h"

#include <inttypes.h>

#include "check/exact/model/folios.h"
#include "check/exact/step/folio-sizes.h"

#define TABLE_ENTRIES 512
#define MARGIN 12
#define SMALL_PAGES 12
#define OTHER_SUBPAGES 3
#define LONGEST_RANGE 80
#define MTHP_PAGES 4

enum thp_kind thp_kind_of(size_t page)
{
	return page / thp_span() / 2;
}

static void add_slots(struct script *script, const struct slot *slots, size_t count)
{
	for (size_t i = 0; i < count; i++)
		guest_plan_add(&script->list.guest, slots[i]);
	script_begin(script);
}

static void begin_wide(struct script *script, size_t pages, enum backing backing)
{
	const uint64_t page = getpagesize();
	/* So that the host's tables begin elsewhere than KVM's. */
	const uint64_t first = TABLE_ENTRIES - pages / 2 - MARGIN / 2, rest = first + pages;
	const struct slot slots[] = {
		{ GIB - MARGIN * page, first * page, pages, backing },
		{ 4 * GIB - 9 * page, rest * page, 19, backing },
		{ 4 * GIB + 10 * page, (rest + 20) * page, 21, backing, .logged = true },
		{ 5 * GIB + 7 * page, (rest + 41) * page, 1, backing },
		{ 6 * GIB, (rest + 43) * page, 15, backing ?: BACKING_MEMFD },
	};

	add_slots(script, slots, ARRAY_SIZE(slots));
	script_draw_range(script, 0, script->pages, LONGEST_RANGE);
}

/* The guest also touches both sides of each end of the range. */
void layout_thin_out(struct script *script, size_t first, size_t count)
{
	size_t span = thp_span();

	memset(script->all + first, false, count);
	for (bool *thp = script->all + first; thp < script->all + first + count; thp += span) {
		thp[0] = thp[span - 1] = true;
		for (int i = 0; i < OTHER_SUBPAGES; i++)
			thp[dice_roll(&script->exact->dice, span)] = true;
	}
	for (size_t page = first + 1; page < first + count; page++)
		if (script->range[page] != script->range[page - 1])
			script->all[page] = script->all[page - 1] = true;
}

/* Both of the unaligned THPs also have their halves in two memslots. */
static void begin_huge(struct script *script)
{
	const uint64_t huge = huge_page_size(), odd = 3 * GIB + 3 * (uint64_t)getpagesize();
	const size_t span = thp_span();
	const struct slot slots[] = {
		{ GIB - huge, 0, 2 * span },
		{ 2 * GIB, 2 * huge, 2 * span, .logged = true },
		{ odd, 4 * huge, span / 2 },
		{ odd + huge / 2, 4 * huge + huge / 2, span },
		{ odd + huge + huge / 2, 5 * huge + huge / 2, span / 2 },
		{ 4 * GIB, 6 * huge, 4 * span },
	};

	add_slots(script, slots, ARRAY_SIZE(slots));
	layout_thin_out(script, 0, script->pages);
}

/* To split the VMA splits only the PMD. To make one page cold splits the THP itself. */
void layout_build_thps(struct script *script)
{
	auto_free bool *last = script_array(script, bool), *first = script_array(script, bool);
	auto_free char *allocate =
		xasprintf("allocate %" PRIu64 "K every; write all", huge_page_size() / KIB);

	for (size_t page = 0; page < script->pages; page += thp_span()) {
		last[page + thp_span() - 1] = thp_kind_of(page) == THP_PTE_MAPPED;
		first[page] = thp_kind_of(page) == THP_SPLIT;
	}
	script_add(script, allocate);
	script_add_on(script, last, "split");
	script_add_on(script, first, "cold");
	script_add(script, "read all");
}

/* Each kind is noted once in a check, which has a process of its own. One @alone is the part's. */
static bool has_backing(struct exact *exact, enum backing backing, bool alone, struct error *err)
{
	static bool noted[BACKINGS];

	if (!guest_check_backing(exact, backing, err))
		return true;
	if (!alone && !noted[backing])
		exact_report(exact, backings[backing].words, err);
	noted[backing] |= !alone;
	return false;
}

/* Each follows the last in the host. In the guest, the small ones lie across 1G and 4G. */
static void add_slot(struct script *script, enum backing backing, size_t pages, bool huge)
{
	uint64_t page = getpagesize(), end = 0;
	bool aligned = !(pages % thp_span());
	struct slot slot = { .pages = pages, .backing = backing, .huge = huge };

	for_each_slot(other, &script->list.guest)
		end = other->offset + other->pages * page;
	slot.offset = aligned ? ROUND_UP(end, huge_page_size()) : end;
	slot.address = aligned ? 4 * GIB - huge_page_size() + slot.offset :
				 GIB - MARGIN * page + slot.offset;
	/* KVM must then map it small, so that an invalidation that is too short leaves some. */
	if (backing == BACKING_PRIVATE_HUGETLB)
		slot.address += GIB + page;
	guest_plan_add(&script->list.guest, slot);
}

static void allocate(struct script *script, size_t first, size_t count, size_t folio_pages,
		     enum backing backing)
{
	uint64_t size = folio_pages * getpagesize();
	auto_free bool *pages = script_array(script, bool);
	struct error noted_by_large_folios;

	memset(pages + first, true, count);
	if (!folio_size_check(script->exact, backings[backing].store, size, &noted_by_large_folios))
		script_add_on(script, pages, "allocate %" PRIu64 "K", size / KIB);
}

/* A range takes a whole THP or leaves it, but cuts through the second of two anonymous ones. */
static void choose_pages(struct script *script, const struct slot *slot, enum layout layout)
{
	size_t span = thp_span();
	bool whole = dice_roll(&script->exact->dice, 2);

	if (slot->pages % span) {
		script_draw_range(script, slot->first, slot->pages, SMALL_PAGES / 2 - 1);
		if (layout == LAYOUT_MIXED && slot->backing == BACKING_ANON)
			allocate(script, slot->first + SMALL_PAGES, SMALL_PAGES, MTHP_PAGES,
				 slot->backing);
		return;
	}
	for (size_t at = 0; at < slot->pages; at += span, whole = !whole)
		memset(script->range + slot->first + at, whole, span);
	if (layout == LAYOUT_MIXED && slot->backing == BACKING_ANON)
		script_draw_range(script, slot->first + span, span, span / 2);
	layout_thin_out(script, slot->first, slot->pages);
	if (layout == LAYOUT_MIXED && backings[slot->backing].store != STORE_HUGETLB)
		allocate(script, slot->first, slot->pages, span, slot->backing);
}

static int begin_mixed(struct script *script, enum layout layout, unsigned int wanted,
		       struct error *err)
{
	struct error no_thp;
	bool thps = !exact_needs_any_thp(script->exact, &no_thp), tables = layout >= LAYOUT_TABLES;

	for (enum backing backing = 0; backing < BACKINGS; backing++)
		if (wanted & 1U << backing &&
		    !has_backing(script->exact, backing, wanted == 1U << backing, err))
			wanted &= ~(1U << backing);
	for (enum backing backing = 0; backing < BACKINGS && !tables; backing++)
		if (wanted & 1U << backing && backings[backing].store != STORE_HUGETLB)
			add_slot(script, backing, backing ? SMALL_PAGES : 2 * SMALL_PAGES, false);
	for (enum backing backing = 0; backing < BACKINGS && layout != LAYOUT_SMALL; backing++) {
		enum store store = backings[backing].store;

		if (wanted & 1U << backing &&
		    (store == STORE_HUGETLB || (thps && store <= STORE_SHMEM)))
			add_slot(script, backing, (1 + (tables || !backing)) * thp_span(),
				 layout == LAYOUT_ASKING);
	}
	if (!script->list.guest.slots->pages) {
		*err = wanted ? no_thp : *err;
		return -1;
	}
	script_begin(script);
	for_each_slot(slot, &script->list.guest)
		choose_pages(script, slot, layout);
	return 0;
}

int layout_begin(struct script *script, enum layout layout, unsigned int wanted, struct error *err)
{
	struct exact *exact = script->exact;

	if (layout == LAYOUT_WIDE || layout == LAYOUT_NARROW)
		begin_wide(script, layout == LAYOUT_WIDE ? TABLE_ENTRIES + 2 * MARGIN : 140,
			   exact->backing);
	else if (layout == LAYOUT_HUGE && !exact_needs_thp(exact, err))
		begin_huge(script);
	else if (layout == LAYOUT_HUGE || begin_mixed(script, layout, wanted, err))
		return -1;
	script->one = dice_roll(&exact->dice, script->list.guest.slots->pages);
	script->all[script->one] = true;
	return 0;
}
