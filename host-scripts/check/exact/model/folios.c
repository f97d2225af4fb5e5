// SPDX-License-Identifier: MIT
/* Finds a page's folio in /proc/kpageflags, and its node with move_pages(). */
#include "check/exact/model/folios.h"

#include <numaif.h>

/* No folio is larger, on any host that the checks give large ones. */
#define LARGEST_ORDER 13

size_t thp_span(void)
{
	return huge_page_size() / getpagesize();
}

bool folio_may_be_large(const struct model *model, size_t page)
{
	return model->made_large || ram_slot(&model->ram, page)->huge || !model_swaps(model, page);
}

/* Beyond the last frame there are no flags. */
static bool is_tail(const struct model *model, uint64_t frame)
{
	struct error unused;
	uint64_t flags;

	return !pagemap_flags(&model->exact->pagemap, frame, &flags, &unused) &&
	       flags & PAGE_FLAG(COMPOUND_TAIL);
}

int folio_find(const struct model *model, size_t page, uint64_t frame, struct folio *folio,
	       struct error *err)
{
	uint64_t flags = 0;

	if (frame - folio->head < folio->pages)
		return 0;
	*folio = (struct folio){ frame, 1 };
	if (frame && folio_may_be_large(model, page) &&
	    pagemap_flags(&model->exact->pagemap, frame, &flags, err))
		return -1;
	if (!(flags & (PAGE_FLAG(COMPOUND_HEAD) | PAGE_FLAG(COMPOUND_TAIL))))
		return 0;
	/* A folio is aligned to its size, so each doubling adds a half that begins with a tail. */
	while (folio->pages < 1 << LARGEST_ORDER && is_tail(model, folio->head | folio->pages)) {
		folio->head &= ~(uint64_t)folio->pages;
		folio->pages *= 2;
	}
	return 0;
}

int folio_is_thp(const struct model *model, size_t page, bool *is_thp, struct error *err)
{
	const struct pagemap *pagemap = &model->exact->pagemap;
	uint64_t frame, flags = 0;

	if (pagemap_frames(pagemap, (uintptr_t)model_address(model, page), 1, &frame, err) ||
	    (frame && pagemap_flags(pagemap, frame, &flags, err)))
		return -1;
	*is_thp = flags & PAGE_FLAG(THP);
	return 0;
}

void folios_ask_for_thps(const struct model *model, struct span span, bool on)
{
	for (size_t count; span.count; span.first += count, span.count -= count) {
		const struct slot *slot = ram_slot(&model->ram, span.first);

		count = on ? span.count : MIN(span.count, slot->first + slot->pages - span.first);
		ram_advise(&model->ram, span.first, count,
			   on || slot->huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
	}
}

int page_node(const struct model *model, size_t page)
{
	void *address = model_address(model, page);
	int node = -1;

	return move_pages(0, 1, &address, NULL, &node, 0) || node < 0 ? -1 : node;
}

int pages_move(const struct model *model, struct span span, int node)
{
	auto_free void **addresses = xcalloc(span.count, sizeof(*addresses));
	auto_free int *nodes = xcalloc(span.count, sizeof(*nodes));
	auto_free int *outcomes = xcalloc(span.count, sizeof(*outcomes));

	for (size_t i = 0; i < span.count; i++) {
		addresses[i] = model_address(model, span.first + i);
		nodes[i] = node;
	}
	return move_pages(0, span.count, addresses, nodes, outcomes, MPOL_MF_MOVE_ALL) < 0 ? -1 : 0;
}
