/* SPDX-License-Identifier: MIT */
/* The points of a latency distribution, which get denser towards the tail. */
#ifndef LOAD_DISTRIBUTION_H
#define LOAD_DISTRIBUTION_H

#include "loadgen/memcached/stats.h"

/* Start from { .tally = ... }. */
struct point {
	const struct tally *tally;
	double percent, ms;
	unsigned int index;
};

/*
 * Ten points for each halving of the distance to 100%, until less than one op is left; then 100%.
 */
bool point_next(struct point *point);

#endif
