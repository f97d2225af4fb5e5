// SPDX-License-Identifier: MIT
/* Merges latency histograms, and computes their percentiles. */
#include "common/histogram.h"

#include <math.h>

/* Every loop here stays between the minimum and the maximum, so other pages are never touched. */

void histogram_merge(struct histogram *into, const struct histogram *from)
{
	size_t last = histogram_bucket(from->max);

	if (!from->count)
		return;
	into->min = into->count ? MIN(into->min, from->min) : from->min;
	into->max = MAX(into->max, from->max);
	into->count += from->count;
	into->sum += from->sum;
	for (size_t i = histogram_bucket(from->min); i <= last; i++)
		into->buckets[i] += from->buckets[i];
}

void histogram_clear(struct histogram *histogram)
{
	size_t first = histogram_bucket(histogram->min), last = histogram_bucket(histogram->max);

	memset(&histogram->buckets[first], 0, (last - first + 1) * sizeof(histogram->buckets[0]));
	histogram->count = histogram->min = histogram->max = 0;
	histogram->sum = 0;
}

static uint64_t bucket_middle(size_t bucket)
{
	return (histogram_bucket_least(bucket) + histogram_bucket_least(bucket + 1)) / 2;
}

uint64_t histogram_rank(const struct histogram *histogram, double percent)
{
	/* 99.9 is not exact in binary; without the margin, 99.9% of 1000 could round up to 1000. */
	return (uint64_t)fmax(ceil(percent / 100 * (double)histogram->count * (1 - 1e-14)), 1);
}

double histogram_deviation(const struct histogram *histogram)
{
	double count = (double)MAX(histogram->count, 1), squares = 0;

	for (size_t i = histogram_bucket(histogram->min); i <= histogram_bucket(histogram->max);
	     i++)
		squares += (double)histogram->buckets[i] *
			   pow((double)bucket_middle(i) - histogram->sum / count, 2);
	return sqrt(squares / count);
}

uint64_t histogram_percentile(const struct histogram *histogram, double percent)
{
	uint64_t rank = histogram_rank(histogram, percent);
	size_t bucket = histogram_bucket(histogram->min);
	uint64_t seen = 0, middle;

	if (rank >= histogram->count)
		return histogram->max;
	if (rank <= 1)
		return histogram->min;
	while ((seen += histogram->buckets[bucket]) < rank)
		bucket++;
	middle = bucket_middle(bucket);
	return MIN(MAX(middle, histogram->min), histogram->max);
}
