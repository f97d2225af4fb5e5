// SPDX-License-Identifier: MIT
/* Draws uniform, hot or cold, Gaussian and Zipf random numbers. */
#include "loadgen/memcached/random.h"

#include <math.h>

void random_seed(struct random *random, unsigned int seed)
{
	memset(random, 0, sizeof(*random));
	initstate_r(seed + 1, (char *)random->state, sizeof(random->state), &random->data);
}

double random_unit(struct random *random)
{
	return ((double)(random_draw(random) >> 10) + 0.5) * 0x1p-52;
}

uint64_t hot_set_size(uint64_t all, double percent)
{
	uint64_t share = (uint64_t)round((double)all * percent / 100);

	return MIN(MAX(share, 1), all - 1);
}

uint64_t random_hot_or_cold(struct random *random, uint64_t all, uint64_t hot_size, bool hot,
			    uint64_t moves)
{
	struct range ranks =
		hot ? (struct range){ 0, hot_size - 1 } : (struct range){ hot_size, all - 1 };

	return (uint64_t)(((__uint128_t)moves * hot_size + random_in(random, ranks)) % all);
}

uint64_t random_gaussian(struct random *random, struct range range, double median, double stddev)
{
	double size = (double)range_size(range), offset;
	double centre = median ? (double)((uint64_t)median - MIN(range.min, (uint64_t)median)) +
					 fmod(median, 1) :
				 size / 2;

	do {
		double radius = sqrt(-2 * log(random_unit(random)));

		offset = centre +
			 (stddev ?: size / 6) * radius * cos(2 * M_PI * random_unit(random));
	} while (offset < 0 || offset >= size);
	return range.min + (uint64_t)offset;
}

/*
 * Zipf by rejection-inversion (Hormann and Derflinger, 1996), which needs no table. The weight of
 * first + x is (1 + x / first)^-s. area() is its integral from 0, and offset_at() the inverse.
 * The weight is convex, so the area between x - 1/2 and x + 1/2 is at least the weight of x: draw
 * a point in the whole area, and keep it if it falls in the last weight(x) of its strip.
 */
static double area(double x, double first, double s)
{
	double logarithm = log1p(x / first);

	return first * (s == 1 ? logarithm : expm1((1 - s) * logarithm) / (1 - s));
}

static double offset_at(double y, double first, double s)
{
	return first * expm1(s == 1 ? y / first : log1p((1 - s) * y / first) / (1 - s));
}

uint64_t random_zipf(struct random *random, struct range range, double exponent)
{
	uint64_t least = MAX(range.min, 1);
	double first = (double)least, last = (double)(range.max - least);
	double low = area(0.5, first, exponent) - 1, high = area(last + 0.5, first, exponent);

	for (;;) {
		double y = low + random_unit(random) * (high - low);
		double x = fmin(fmax(round(offset_at(y, first, exponent)), 0), last);

		if (y >= area(x + 0.5, first, exponent) - pow(1 + x / first, -exponent))
			return MIN(least + (uint64_t)x, range.max);
	}
}
