// SPDX-License-Identifier: MIT
/*
 * MGLRU's page-table walk. The walk alone clears the bits, so a page that it misses is still young
 * to rmap, and stays. A forced walk visits every page table. The walks that reclaim makes visit
 * only those in which the last one found many young pages.
 */
#include "check/exact/aging/method.h"
#include "check/exact/aging/mglru.h"
#include "check/exact/aging/survivors.h"
#include "check/exact/model/access.h"
#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"

/* The kernel asks for one page in eight. */
#define DENSE_SHARE 4

static int check(struct exact *exact, struct error *err)
{
	return lru_gen_driver.check(exact->cgroup.path, err);
}

/*
 * GUP does not mark a THP's folio as accessed, but a fault in KVM does, and the next walk then puts
 * it in the working set. So KVM is made to give up each THP, and the guest reads it again.
 */
static int refault_thps(struct model *model, const bool *chosen, struct error *err)
{
	auto_free bool *thps = model_array(model, bool);
	struct folio folio = {};

	for_each_chosen(page, model, chosen) {
		uint8_t *address = model_address(model, page);
		uint8_t *start = address - (uintptr_t)address % huge_page_size();
		struct span table = model_block(model, page, thp_span());

		if (folio_find(model, page, model_frame(model, page), &folio, err))
			return -1;
		thps[page] = folio.pages == thp_span() && table.count &&
			     (model_frame(model, page) - folio.head) * model->ram.page_size ==
				     (uint64_t)(address - start);
		if (!thps[page])
			continue;
		model_invalidate(model, page, huge_page_size());
		for (size_t other = table.first; other < table.first + table.count; other++)
			model->pages[other].readable = model->pages[other].writable = 0;
	}
	return model_count(model, thps) ? guest_access(model, chosen, PLAIN_READ, err) : 0;
}

static int clear_forced(struct model *model, bool *chosen, struct error *err)
{
	if (refault_thps(model, chosen, err))
		return -1;
	mglru_make_working_set(model, chosen);
	return mglru_make_oldest(model->exact, err);
}

static int ask_forced(struct model *model, bool *chosen, bool *young, struct error *err)
{
	if (mglru_advance(model->exact, 1, err) || mglru_evict(model->exact, 2, err))
		return -1;
	return survivors_read(model, chosen, young, err);
}

/*
 * Where the chosen pages are too few, the VMM reads the others. If even that fails, they go. In a
 * large folio, 16 of the host's entries may count as one, so the guest must read enough of those.
 */
static void make_dense(struct model *model, bool *chosen, struct span table, bool *to_read)
{
	size_t end = table.first + table.count, young = 0;
	bool helped;

	for (size_t page = table.first; page < end; page++)
		young += chosen[page];
	helped = young && DENSE_SHARE * young < table.count;
	for (size_t page = table.first; helped && page < end; page++) {
		if (chosen[page] || !model_is_open(model, page) || !model_swaps(model, page) ||
		    !(model->entries[page] & PAGEMAP_EXCLUSIVE) || model->strayed)
			continue;
		(void)*(volatile uint8_t *)model_address(model, page);
		to_read[page] =
			DENSE_SHARE * young++ < table.count && folio_may_be_large(model, page);
	}
	if (DENSE_SHARE * young < table.count)
		memset(chosen + table.first, false, table.count);
}

static int touch_densely(struct model *model, bool *chosen, struct error *err)
{
	auto_free bool *to_read = model_array(model, bool);
	struct span table = {};

	model->needs_flush = true;
	if (guest_access(model, chosen, PLAIN_READ, err))
		return -1;
	for (; table.first < model->ram.pages; table.first += table.count) {
		size_t group = mglru_group_of(model, table.first, thp_span());

		for (table.count = 1; table.first + table.count < model->ram.pages; table.count++)
			if (mglru_group_of(model, table.first + table.count, thp_span()) != group)
				break;
		make_dense(model, chosen, table, to_read);
	}
	return model_count(model, to_read) ? guest_access(model, to_read, PLAIN_READ, err) : 0;
}

/* A walk that ignores KVM finds nothing young, so that the next stays away. That must show now. */
static int clear_unforced(struct model *model, bool *chosen, struct error *err)
{
	if (clear_forced(model, chosen, err) || touch_densely(model, chosen, err) ||
	    mglru_advance(model->exact, 1, err) || mglru_evict(model->exact, 2, err) ||
	    touch_densely(model, chosen, err) || lru_new_generation_unforced(model->exact, err) ||
	    mglru_evict(model->exact, 2, err))
		return -1;
	return survivors_expect_all(model, chosen, err);
}

static int ask_unforced(struct model *model, bool *chosen, bool *young, struct error *err)
{
	if (lru_new_generation_unforced(model->exact, err) || mglru_evict(model->exact, 2, err))
		return -1;
	return survivors_read(model, chosen, young, err);
}

const struct aging_method walk_method = {
	{ "walk", "MGLRU's walk", .gentle = true },
	.stores = SWAPPED_STORES,
	.takes_pages = true,
	.check = check,
	.clear = clear_forced,
	.ask = ask_forced,
};

const struct aging_method unforced_method = {
	{ "unforced-walk", "a walk that is not forced", .gentle = true },
	.stores = SWAPPED_STORES,
	.takes_pages = true,
	.check = check,
	.clear = clear_unforced,
	.ask = ask_unforced,
};
