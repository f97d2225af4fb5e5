/* SPDX-License-Identifier: MIT */
/* What the exact checks do to their guest and its pages. An array here has an item per page. */
#ifndef CHECK_EXACT_GUEST_H
#define CHECK_EXACT_GUEST_H

#include <sys/mman.h>

#include "check/exact/layout.h"
#include "check/exact/pattern.h"

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

enum touch {
	TOUCH_NONE,
	TOUCH_READ,
	TOUCH_WRITE,
	TOUCH_NESTED = 4, /* is added to either of those */
};

/* It replaces any earlier guest. @vm may set .log and .nests. At first, every page is used. */
int guest_start(struct exact *exact, enum layout layout, struct vm vm, struct error *err);
/* With the memslots of @plan, and nested guests if there can be any. If not, @err says why. */
int guest_start_for_races(struct exact *exact, const struct ram *plan, struct error *err);

/* Random vCPUs make the accesses. It fails with STATUS_FAIL if a read finds a wrong value. */
int guest_touch(struct exact *exact, const enum touch *touches, struct error *err);
int guest_touch_all(struct exact *exact, enum touch touch, struct error *err);
enum touch guest_any_touch(struct exact *exact);
/* The guest writes every used page, and the host must see that through its own mapping. */
int guest_check_writes(struct exact *exact, struct error *err);

/* Fills in exact->frames. */
int guest_look(struct exact *exact, struct error *err);
int guest_is_thp(const struct exact *exact, size_t page, bool *is_thp, struct error *err);
/* Waits until each used page is on its LRU list and no I/O is under way for it, and then looks. */
int guest_settle(struct exact *exact, struct error *err);
/* Empties every CPU's batches of pages that are on their way to an LRU list. */
void guest_drain(const struct exact *exact);

/* Evicts the @chosen pages, each run of them in one call, and makes sure that they are unmapped. */
int guest_evict(struct exact *exact, const bool *chosen, struct error *err);
int guest_discard(struct exact *exact, size_t first, size_t count, struct error *err);
/* One write to memory.reclaim. That the kernel finds less to take is no failure. */
int guest_reclaim(const struct exact *exact, size_t pages, struct error *err);
/* One pass of lru_gen, which walks the page tables if MGLRU is set to. */
int guest_new_generation(const struct exact *exact, struct error *err);
bool guest_can_be_walked(const struct exact *exact);
/* A walk or, where there is none, reclaim, which ages pages until it has found some to take. */
int guest_age(const struct exact *exact, struct error *err);

#endif
