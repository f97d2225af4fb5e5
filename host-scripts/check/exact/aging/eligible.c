// SPDX-License-Identifier: MIT
/* Goes by the model, and by what pagemap and kpageflags show of each page. */
#include "check/exact/aging/eligible.h"

#include "check/exact/model/folios.h"
#include "check/exact/model/lru.h"

/* A copy on write, or a part that aging passes over, would change the answer for a whole folio. */
static bool trusts_large_folios(const struct model *model)
{
	for_each_page(page, model)
		if (!model_is_open(model, page) || model->pages[page].content.or_zero)
			return false;
	return !model->shared && !model->merged && !model->freed;
}

static bool is_plain(const struct model *model, const struct aging_method *method, size_t page)
{
	const struct page *state = &model->pages[page];
	uint64_t flags = PAGE_FLAG(SWAPBACKED);
	struct error unused;

	if (!(method->stores & 1 << model_store(model, page)) ||
	    model_forbids(model, page, false) || state->trap || state->content.or_zero ||
	    !model_frame(model, page) || !(model->entries[page] & PAGEMAP_EXCLUSIVE))
		return false;
	if (model->merged || model->freed)
		pagemap_flags(&model->exact->pagemap, model_frame(model, page), &flags, &unused);
	/* After MADV_FREE, a page stays among the files' until reclaim finds it dirty. */
	if (flags & PAGE_FLAG(KSM) ||
	    (!(flags & PAGE_FLAG(SWAPBACKED)) && !model_store(model, page)))
		return false;
	return !method->takes_pages || !model->strayed ||
	       page_node(model, page) == (int)model->exact->target.node;
}

static int spare_within_folios(const struct model *model, bool *chosen, struct error *err)
{
	struct folio folio = {};
	uint64_t last = 0;

	for_each_page(page, model) {
		uint64_t frame = model_frame(model, page);
		size_t first;

		if (!frame || !(model->entries[page] & PAGEMAP_EXCLUSIVE) ||
		    !model_swaps(model, page))
			continue;
		if (folio_find(model, page, frame, &folio, err))
			return -1;
		first = page - (frame - folio.head);
		if (folio.pages == 1 || last == (folio.head ^ first << 32))
			continue;
		last = folio.head ^ first << 32;
		for (size_t i = 0; i < folio.pages; i++)
			if (first + i < model->ram.pages &&
			    model_frame(model, first + i) - folio.head >= folio.pages)
				chosen[first + i] = false;
	}
	return 0;
}

/*
 * To evict or move a folio, the kernel has KVM unmap every address that the folio might have,
 * whether it is mapped there or not. The page that is really there then loses its accessed bit.
 * Such addresses come from a fork, KSM, mremap(), and holes in a large folio.
 */
static int spare_bystanders(const struct model *model, bool *chosen, struct error *err)
{
	bool refilled = false;

	for_each_page(page, model)
		refilled |= model->pages[page].moved_from && model_frame(model, page);
	for_each_page(page, model) {
		const struct page *state = &model->pages[page];

		if (model->child || model->merged || state->moved_from ||
		    (state->moved_to && refilled))
			chosen[page] = false;
	}
	return spare_within_folios(model, chosen, err);
}

int eligible_keep(struct model *model, const struct aging_method *method, bool *chosen,
		  struct error *err)
{
	bool large_too = !method->small_only && trusts_large_folios(model);
	struct folio folio = {};

	if (lru_settle(model, chosen, err))
		return -1;
	for_each_chosen(page, model, chosen) {
		chosen[page] = is_plain(model, method, page);
		if (!chosen[page] || large_too)
			continue;
		if (folio_find(model, page, model_frame(model, page), &folio, err))
			return -1;
		chosen[page] = folio.pages == 1;
	}
	if (!method->takes_pages || model->pedantic)
		return 0;
	return spare_bystanders(model, chosen, err);
}

/* Beside a large folio, it also looks around. */
bool reclaim_is_tidy(const struct model *model)
{
	for_each_page(page, model)
		if (folio_may_be_large(model, page) || model->pages[page].moved_from)
			return false;
	return !model->child && !model->merged;
}
