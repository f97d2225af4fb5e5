// SPDX-License-Identifier: MIT
/* Writes and checks the blocks of a value, a word or a whole block at a time. */
#include "loadgen/memcached/value-blocks.h"

#define FACTORS                                                                      \
	{                                                                            \
		1, STEP, MASK, UINT64_C(0x243f6a8885a308d3) /* the fraction of pi */ \
	}

static const uint64_t factors[] = FACTORS;

static inline uint64_t scramble(uint64_t counter)
{
	__uint128_t product = (__uint128_t)counter * (counter ^ MASK);

	return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

static void plain_fill(char *at, size_t count, uint64_t counter)
{
	for (; count--; at += BLOCK, counter += STEP) {
		uint64_t word = scramble(counter);

#pragma GCC unroll 4
		for (size_t i = 0; i < ARRAY_SIZE(factors); i++)
			store_word(at + i * WORD, word * factors[i]);
	}
}

static bool plain_intact(const char *at, size_t count, uint64_t counter)
{
	for (; count--; at += BLOCK, counter += STEP) {
		uint64_t word = scramble(counter);

#pragma GCC unroll 4
		for (size_t i = 0; i < ARRAY_SIZE(factors); i++)
			if (load_word(at + i * WORD) != word * factors[i])
				return false;
	}
	return true;
}

const struct blocks plain_blocks = { plain_fill, plain_intact };

#ifdef __x86_64__
/* The plain code waits for the CPU's one multiplier. AVX2 has its own, and takes half the time. */
#define WIDE __attribute__((target("avx2,bmi2")))

typedef uint64_t wide_block __attribute__((vector_size(BLOCK), aligned(1), may_alias));

static WIDE void wide_fill(char *at, size_t count, uint64_t counter)
{
#pragma GCC unroll 2
	for (; count--; at += BLOCK, counter += STEP)
		*(wide_block *)at = (wide_block)FACTORS * scramble(counter);
}

static WIDE bool wide_intact(const char *at, size_t count, uint64_t counter)
{
	wide_block wrong = {};

#pragma GCC unroll 2
	for (; count--; at += BLOCK, counter += STEP)
		wrong |= *(const wide_block *)at ^ (wide_block)FACTORS * scramble(counter);
	return !(wrong[0] | wrong[1] | wrong[2] | wrong[3]);
}
#endif

const struct blocks *fastest_blocks(void)
{
#ifdef __x86_64__
	static const struct blocks wide_blocks = { wide_fill, wide_intact };

	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
		return &wide_blocks;
#endif
	return &plain_blocks;
}
