// SPDX-License-Identifier: MIT
/* Picks the percentiles at which a latency distribution is printed. */
#include "loadgen/memcached/output/distribution.h"

#include <math.h>

#define POINTS_PER_HALVING 10

bool point_next(struct point *point)
{
	int halvings = (int)(point->index / POINTS_PER_HALVING);
	double within = (double)(point->index % POINTS_PER_HALVING) / POINTS_PER_HALVING;
	double tail = ldexp(1 - within / 2, -halvings);

	if (point->percent == 100)
		return false;
	point->percent = tail * (double)point->tally->latency.count <= 1 ? 100 : 100 * (1 - tail);
	point->ms = tally_percentile_ms(point->tally, point->percent);
	point->index++;
	return true;
}
