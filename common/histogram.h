/* SPDX-License-Identifier: MIT */
/*
 * A histogram of nanoseconds. Each power of two is cut into 128 equal buckets, so a bucket is at
 * most 1/128 as wide as its least value, and its middle is within 0.4% of anything in it. Values
 * from 2^42 ns (73 minutes) up share the last bucket. The minimum, maximum and sum are exact.
 */
#ifndef COMMON_HISTOGRAM_H
#define COMMON_HISTOGRAM_H

#include "common/util.h"

#define HISTOGRAM_STEP_BITS 7
#define HISTOGRAM_RANGE_BITS 42
#define HISTOGRAM_BUCKETS ((HISTOGRAM_RANGE_BITS - HISTOGRAM_STEP_BITS + 1) << HISTOGRAM_STEP_BITS)

/* All zeroes is an empty one. */
struct histogram {
	uint64_t count, min, max;
	double sum; /* 64 bits of nanoseconds would overflow in days with deep pipelines */
	uint64_t buckets[HISTOGRAM_BUCKETS];
};

static inline size_t histogram_bucket(uint64_t value)
{
	size_t shift = 63 - __builtin_clzll(value | 1 << HISTOGRAM_STEP_BITS) - HISTOGRAM_STEP_BITS;

	return MIN((shift << HISTOGRAM_STEP_BITS) + (value >> shift), HISTOGRAM_BUCKETS - 1);
}

static inline uint64_t histogram_bucket_least(size_t bucket)
{
	size_t shift = MAX(bucket >> HISTOGRAM_STEP_BITS, 1) - 1;

	return (uint64_t)(bucket - (shift << HISTOGRAM_STEP_BITS)) << shift;
}

static inline void histogram_add(struct histogram *histogram, uint64_t value)
{
	if (!histogram->count++ || value < histogram->min)
		histogram->min = value;
	histogram->max = MAX(histogram->max, value);
	histogram->sum += (double)value;
	histogram->buckets[histogram_bucket(value)]++;
}

void histogram_merge(struct histogram *into, const struct histogram *from);
void histogram_clear(struct histogram *histogram);
/* How many values, counted from the least, make up @percent of all. */
uint64_t histogram_rank(const struct histogram *histogram, double percent);
double histogram_deviation(const struct histogram *histogram);
/* By nearest rank: the least value that @percent of all do not exceed. 0 if there are none. */
uint64_t histogram_percentile(const struct histogram *histogram, double percent);

#endif
