// SPDX-License-Identifier: MIT
/*
 * Is a folio that the host maps by PTEs young exactly if one of its pages was touched? The kernel
 * ages those in batches. There are folios of each size, anonymous and of shmem, and some that are
 * partly mapped or lie across memslots or page tables. Each is touched in one of two rounds, at a
 * random page that is not its first.
 */
#include <inttypes.h>

#include "check/exact/model/folios.h"
#include "check/exact/script/parts.h"
#include "check/exact/script/script-report.h"
#include "check/exact/step/folio-sizes.h"

#define MOST_FOLIOS 128
/* Up to this size there are several of each, and the odd ones have it. */
#define SMALL_ORDER 2
#define ODD_PAGES (1 << SMALL_ORDER)

struct planned {
	size_t first, pages;
	size_t distance; /* that it is moved up by */
	bool holed;
};

struct folios {
	struct planned all[MOST_FOLIOS];
	size_t count;
};

static bool has_size(const struct exact *exact, enum backing backing, size_t pages)
{
	struct error why_not;

	return !folio_size_check(exact, backings[backing].store, pages * getpagesize(), &why_not);
}

/* From the largest down, so that each is aligned. Returns the page after them. */
static size_t plan_sizes(const struct exact *exact, enum backing backing, size_t first,
			 size_t largest, struct folios *folios)
{
	for (size_t pages = largest; pages > 1; pages /= 2)
		for (int i = 0; i < (pages <= 16 && pages < thp_span() / 2 ? 2 : 1);
		     i++, first += pages)
			if (has_size(exact, backing, pages))
				folios->all[folios->count++] = (struct planned){ first, pages };
	return first;
}

/* The second memslot begins inside the largest folio, and the third inside an odd one. */
static void plan_anonymous(struct script *script, struct folios *folios)
{
	uint64_t page = getpagesize();
	size_t span = thp_span(), end = 2 * span + ODD_PAGES, cuts[4] = { 0, span / 4 + 1, 0, end };
	size_t odd =
		ROUND_UP(plan_sizes(script->exact, BACKING_ANON, 0, span / 2, folios), ODD_PAGES);

	cuts[2] = odd + 1;
	for (int i = 0; i < 3; i++)
		guest_plan_add(&script->list.guest, (struct slot){ (i + 1) * GIB, cuts[i] * page,
								   cuts[i + 1] - cuts[i] });
	if (!has_size(script->exact, BACKING_ANON, ODD_PAGES))
		return;
	folios->all[folios->count++] = (struct planned){ odd, ODD_PAGES };
	folios->all[folios->count++] =
		(struct planned){ odd + ODD_PAGES, ODD_PAGES, .holed = true };
	folios->all[folios->count++] = (struct planned){ odd + 2 * ODD_PAGES, ODD_PAGES,
							 2 * span - odd - 2 * ODD_PAGES - 1 };
}

static void plan_file(struct script *script, enum backing backing, struct folios *folios)
{
	struct guest_plan *guest = &script->list.guest;
	size_t first = guest_plan_pages(guest), largest = backing == BACKING_FILE ? 16 : thp_span();
	size_t end = plan_sizes(script->exact, backing, first, largest, folios);
	struct slot slot = { 4 * GIB, 3 * huge_page_size(), end - first, backing };

	/* A file's folios need not be aligned in memory, so one lies across two page tables. */
	if (backing == BACKING_FILE) {
		slot.offset -= (largest - 1) * getpagesize();
		slot.skew = largest - 1;
	}
	guest_plan_add(guest, slot);
}

static void add_allocations(struct script *script, const struct folios *folios)
{
	for (size_t size = thp_span(); size > 1; size /= 2) {
		auto_free bool *pages = script_array(script, bool);

		for (const struct planned *it = folios->all; it < folios->all + folios->count; it++)
			memset(pages + it->first, true, it->pages == size ? size : 0);
		script_add_on(script, pages, "allocate %" PRIu64 "K", size * getpagesize() / KIB);
	}
}

static void add_oddities(struct script *script, const struct planned *folio)
{
	auto_free bool *pages = script_array(script, bool);

	memset(pages + folio->first, true, folio->holed ? 1 : folio->pages);
	if (folio->holed)
		script_add_on(script, pages, "discard");
	else if (folio->distance)
		script_add_on(script, pages, "move +%zu", folio->distance);
}

/* A walk that is not forced would pass over the second page table, which is nearly empty. */
static void add_filling(struct script *script)
{
	auto_free bool *pages = script_array(script, bool);

	memset(pages + thp_span() * 3 / 2, true, thp_span() / 3);
	script_add_on(script, pages, "write vmm");
}

static void add_rounds(struct script *script, const struct folios *folios)
{
	struct dice *dice = &script->exact->dice;
	bool on_disk = script->list.guest.slots->backing == BACKING_FILE;
	size_t phase = dice_roll(dice, 2);

	for (size_t round = 0; round < 2; round++) {
		memset(script->all, false, script->pages);
		add_allocations(script, folios);
		if (script->method == &unforced_method)
			add_filling(script);
		for (size_t i = 0; i < folios->count; i++) {
			const struct planned *folio = &folios->all[i];
			bool head =
				script->method->reach == REACH_HEAD && folio->pages == thp_span();
			size_t page = folio->first + folio->distance +
				      (head ? 0 : 1 + dice_roll(dice, folio->pages - 1));

			add_oddities(script, folio);
			script->all[page] = true;
			script->range[page] = (i + round + phase) % 2;
		}
		/* After its writeback, a write to a file's page would fault. */
		script_add(script, on_disk ? "write all; sync all; read all" : "write all");
		script_add(script, "clear METHOD all");
		script_add(script, on_disk || dice_roll(dice, 2) ? "read some" : "write some");
		script_add(script, "ask METHOD all");
	}
}

static int write_script(struct script *script, struct error *err)
{
	struct folios folios = {};

	plan_anonymous(script, &folios);
	plan_file(script, BACKING_MEMFD, &folios);
	script_begin(script);
	add_rounds(script, &folios);
	return 0;
}

/* Reclaim's answer about a file's page depends on more than its accessed bit. */
static void try_file(struct exact *exact, const struct aging_method *method)
{
	auto_free char *part = xasprintf("%s on a file", method->form.words);
	auto_script struct script script = { exact, .method = method };
	struct folios folios = {};

	plan_file(&script, BACKING_FILE, &folios);
	script_begin(&script);
	add_rounds(&script, &folios);
	script_report(&script, part, TALLY_ANSWERS);
}

static bool takes_large_folios(const struct aging_method *method)
{
	return !method->small_only;
}

static int run(struct exact *exact, struct error *err)
{
	if (exact_needs_any_thp(exact, err))
		return -1;
	for (enum store store = STORE_NONE; store <= STORE_SHMEM; store++)
		if (folio_size_check(exact, store, huge_page_size() / 2, err))
			exact_report(exact, store ? "mTHP of shmem" : "mTHP", err);
	if (methods_run(exact, takes_large_folios, write_script, err))
		return -1;
	try_file(exact,
		 page_idle_method.check(exact, err) ? &damon_physical_method : &page_idle_method);
	return 0;
}

const struct check large_folios = {
	"large-folios",
	.catches = "aging that misses a page of a batch, in mTHP, shmem or a file",
	.exact = run,
};
