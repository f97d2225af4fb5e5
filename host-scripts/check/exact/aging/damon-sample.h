/* SPDX-License-Identifier: MIT */
/*
 * One sample of DAMON's, held open. The kdamond clears the bits and sleeps. Stopping it ends its
 * sleep, and it then tests the bits, applies its scheme and traces each region.
 */
#ifndef CHECK_EXACT_AGING_DAMON_SAMPLE_H
#define CHECK_EXACT_AGING_DAMON_SAMPLE_H

#include "check/exact/exact.h"

/* So many records fit into the trace's buffer. */
#define DAMON_MOST_PAGES 768

struct damon_order {
	bool physical;
	bool migrates; /* it moves to the other node what its filter does not find young */
	size_t count;
	uint64_t addresses[DAMON_MOST_PAGES]; /* rising; each page is a region */
};

/* Fails with STATUS_SKIP. */
int damon_check(struct exact *exact, struct error *err);
int damon_begin(struct exact *exact, const struct damon_order *order, struct error *err);
int damon_end(struct error *err);
/* Afterwards: 1 if that address was accessed, 0 if not, and -1 if DAMON has not said. */
int damon_answer(uint64_t address);

#endif
