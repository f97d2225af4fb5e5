/* SPDX-License-Identifier: MIT */
/* What the exact checks do to their guest and its pages. An array here has an item for each page.
 */
#ifndef CHECK_EXACT_GUEST_H
#define CHECK_EXACT_GUEST_H

#include <sys/mman.h>

#include "check/exact/layout.h"

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

enum touch {
	TOUCH_NONE,
	TOUCH_READ,
	TOUCH_WRITE,
	TOUCH_NESTED = 4, /* is added to either of those */
};

#define for_each_used(page, exact)                                    \
	for (size_t(page) = 0; (page) < (exact)->ram.pages; (page)++) \
		if ((exact)->used[page])

/* A new array of zeroes. */
#define guest_array(exact, type) ((type *)xcalloc((exact)->ram.pages, sizeof(type)))

/* It replaces any earlier guest. @vm may set .log and .nests. At first, every page is used. */
int guest_start(struct exact *exact, enum layout layout, struct vm vm, struct error *err);
/* The same with the memslots that the caller has put in exact->ram. */
int guest_start_as_planned(struct exact *exact, struct vm vm, struct error *err);
/* As guest_start(), and the guest has written every used page. LAYOUT_HUGE may give STATUS_SKIP. */
int guest_start_written(struct exact *exact, enum layout layout, struct vm vm, struct error *err);
void guest_stop(struct exact *exact);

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

/* Chooses runs of 1 to @longest units of @unit pages, and leaves out runs like them in between. */
bool *pattern_of_runs(struct exact *exact, size_t unit, size_t longest);
void pattern_complement(const struct exact *exact, bool *pattern);
/* Moves *@first on to the next run of chosen pages, and returns its length, or 0 at the end. */
size_t pattern_next_run(const struct exact *exact, const bool *pattern, size_t *first);
/* A random number below @period for each page. */
unsigned int *pattern_of_phases(struct exact *exact, unsigned int period);

#endif
