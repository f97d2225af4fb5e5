/* SPDX-License-Identifier: MIT */
/*
 * One cycle of pointers through every cache line of a region, in an order that no prefetcher can
 * follow. Each line's successor is computed, not shuffled, so the region is written once from end
 * to end: under memory pressure a shuffle would swap for hours.
 */
#ifndef MICRO_CYCLE_H
#define MICRO_CYCLE_H

#include "common/util.h"

#ifdef __powerpc__
#define CYCLE_LINE 128
#else
#define CYCLE_LINE 64
#endif

struct cycle {
	char *region;
	uint64_t lines;
	unsigned int bits; /* that the number of a line takes */
};

/* Writes nothing yet. */
struct cycle cycle_in(void *region, uint64_t size);
/* Writes the pointers of the lines from @first up to @end. */
void cycle_link(const struct cycle *cycle, uint64_t first, uint64_t end);
/* The line after @line, without a look at the region. */
uint64_t cycle_next(const struct cycle *cycle, uint64_t line);

static inline void *cycle_line(const struct cycle *cycle, uint64_t line)
{
	return cycle->region + line * CYCLE_LINE;
}

static inline void *cycle_follow(void *at, uint64_t loads)
{
#pragma GCC unroll 8
	while (loads--)
		at = *(void *volatile *)at;
	return at;
}

#endif
