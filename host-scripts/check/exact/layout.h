/* SPDX-License-Identifier: MIT */
/* The memslots of the exact checks' guests. */
#ifndef CHECK_EXACT_LAYOUT_H
#define CHECK_EXACT_LAYOUT_H

#include "check/exact/exact.h"

enum layout {
	/*
	 * Small pages in five memslots, of which one has a single page, one logs dirty pages and
	 * one is a memfd. The first crosses a 1G boundary and takes every place in a page table,
	 * both KVM's and the host's. The next crosses 4G. Some adjoin in the guest, some in the
	 * host.
	 */
	LAYOUT_WIDE,
	LAYOUT_NARROW, /* the same with a short first memslot, for checks that cost more a page */
	LAYOUT_HUGE,   /* two THPs of each kind below, one after another */
};

enum thp_kind {
	THP_MAPPED_HUGE,
	THP_LOGGED,
	THP_UNALIGNED,
	THP_PTE_MAPPED,
	THP_SPLIT,
	THP_KINDS,
};

#define THPS (2 * THP_KINDS)

void layout_plan(struct ram *ram, enum layout layout, enum backing backing);

/* In pages. */
size_t thp_span(void);
static inline enum thp_kind thp_kind_of(size_t page)
{
	return page / thp_span() / 2;
}
/* For messages: "in a THP that ...". */
const char *thp_describe(size_t page);

#endif
