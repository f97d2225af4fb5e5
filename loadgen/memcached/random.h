/* SPDX-License-Identifier: MIT */
/* Random numbers that match memtier_benchmark's for the same seed, and their distributions. */
#ifndef LOAD_RANDOM_H
#define LOAD_RANDOM_H

#include "loadgen/memcached/options.h"

/* Holds pointers into itself, so it must not move once seeded. */
struct random {
	struct random_data data;
	int32_t state[128];
};

void random_seed(struct random *random, unsigned int seed);

/* 62 bits. */
static inline uint64_t random_draw(struct random *random)
{
	int32_t high, low;

	random_r(&random->data, &high);
	random_r(&random->data, &low);
	return (uint64_t)high << 31 | (uint64_t)low;
}

static inline uint64_t random_in(struct random *random, struct range range)
{
	return range.min + random_draw(random) % range_size(range);
}

/* Above 0 and below 1. */
double random_unit(struct random *random);

static inline bool random_chance(struct random *random, double percent)
{
	return 100 * random_unit(random) < percent;
}

/* @percent of @all, which is 2 or more, but never none or all of them. */
uint64_t hot_set_size(uint64_t all, double percent);
/* From 0 to @all - 1. The hot set is one block, which starts at 0 and moves by its own size. */
uint64_t random_hot_or_cold(struct random *random, uint64_t all, uint64_t hot_size, bool hot,
			    uint64_t moves);
/* A @median or @stddev of 0 means the middle, or a sixth, of @range. */
uint64_t random_gaussian(struct random *random, struct range range, double median, double stddev);
/* Draws n with a probability proportional to 1 / n^@exponent; never 0. */
uint64_t random_zipf(struct random *random, struct range range, double exponent);

#endif
