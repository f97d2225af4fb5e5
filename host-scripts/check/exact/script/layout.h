/* SPDX-License-Identifier: MIT */
/* The guests of the scripts. */
#ifndef CHECK_EXACT_SCRIPT_LAYOUT_H
#define CHECK_EXACT_SCRIPT_LAYOUT_H

#include "check/exact/script/script.h"

enum layout {
	/*
	 * Every kind of memory that is asked for: small pages of each, mTHP, two anonymous THPs, a
	 * THP of shmem, and a page of each kind of hugetlb.
	 */
	LAYOUT_MIXED,
	LAYOUT_SMALL, /* the same without large folios */
	/*
	 * Small pages in five memslots, of which one has a single page, one logs dirty pages and
	 * one is a memfd. The first crosses a 1G boundary and takes every place in a page table,
	 * both KVM's and the host's. The next crosses 4G. Some adjoin in the guest, some in the
	 * host.
	 */
	LAYOUT_WIDE,
	LAYOUT_NARROW, /* the same with a short first memslot, for checks that cost more a page */
	LAYOUT_HUGE,   /* two THPs of each kind below, one after another */
	LAYOUT_TABLES, /* two page tables of small pages for each kind; few are used */
	LAYOUT_ASKING, /* the same, but the memory asks for THPs, as QEMU's does */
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

/* Sets of backings. */
#define WITH(backing) (1U << BACKING_##backing)
#define WITH_SWAP (WITH(ANON) | WITH(MEMFD))
#define WITH_ALL (((1U << BACKINGS) - 1) & ~WITH(WIDE_HUGETLB))
/* KVM takes the pages of a guest_memfd from the file, whatever the VMM maps. */
#define WITH_A_VMA (WITH_ALL & ~WITH(GUEST_MEMFD))

/*
 * Adds the memslots, begins the script, and chooses its pages. LAYOUT_WIDE, LAYOUT_NARROW and
 * LAYOUT_HUGE go by guest.backing. The others have those of @wanted that the host has, and note
 * each that it lacks once. Fails with STATUS_SKIP.
 */
int layout_begin(struct script *script, enum layout layout, unsigned int wanted, struct error *err);

/* Of each THP's worth of @count pages, the guest touches the first, the last and a few more. */
void layout_thin_out(struct script *script, size_t first, size_t count);
/* Adds the steps that make all THPs of LAYOUT_HUGE anew. The guest has then written its pages. */
void layout_build_thps(struct script *script);
enum thp_kind thp_kind_of(size_t page);

#endif
