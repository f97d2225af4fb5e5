/* SPDX-License-Identifier: MIT */
/* The folios and the NUMA nodes behind the guest's pages. The model observes them. */
#ifndef CHECK_EXACT_MODEL_FOLIOS_H
#define CHECK_EXACT_MODEL_FOLIOS_H

#include "check/exact/model/model.h"

struct folio {
	uint64_t head; /* its first frame */
	size_t pages;
};

/* In pages. */
size_t thp_span(void);

/* Whether there is any way in which that page could be part of a large folio. */
bool folio_may_be_large(const struct model *model, size_t page);
/* The one with @frame, which is or was behind @page. It is quick if @folio has it already. */
int folio_find(const struct model *model, size_t page, uint64_t frame, struct folio *folio,
	       struct error *err);
/* It asks the kernel afresh, and any thread may call it. */
int folio_is_thp(const struct model *model, size_t page, bool *is_thp, struct error *err);
/* Has the span ask for THPs, or go back to what its memslots do. */
void folios_ask_for_thps(const struct model *model, struct span span, bool on);

/* The node of a page, or -1 if it is not mapped. */
int page_node(const struct model *model, size_t page);
/* Pages that cannot move stay. Returns 0 or -1 with errno. */
int pages_move(const struct model *model, struct span span, int node);

#endif
