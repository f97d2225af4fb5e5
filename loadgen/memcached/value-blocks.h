/* SPDX-License-Identifier: MIT */
/*
 * The body of a value is blocks of four little-endian words: a scrambled counter, and three odd
 * multiples of it. No word waits for another block's, which lets the CPU overlap them.
 *
 * Servers that one release fills are read by the next, so these bytes must not change.
 */
#ifndef LOAD_VALUE_BLOCKS_H
#define LOAD_VALUE_BLOCKS_H

#include <endian.h>

#include "common/util.h"

#define WORD sizeof(uint64_t)
#define BLOCK (4 * WORD)
/* What each block adds to the counter: 2^64 / the golden ratio. */
#define STEP UINT64_C(0x9e3779b97f4a7c15)
#define MASK UINT64_C(0xb7e151628aed2a6b) /* the fraction of e */

struct blocks {
	void (*fill)(char *at, size_t count, uint64_t counter);
	bool (*intact)(const char *at, size_t count, uint64_t counter);
};

extern const struct blocks plain_blocks;

/* The fastest that this CPU can run. All give the same bytes. */
const struct blocks *fastest_blocks(void);

static inline uint64_t load_word(const char *at)
{
	uint64_t word;

	memcpy(&word, at, WORD);
	return le64toh(word);
}

static inline void store_word(char *at, uint64_t word)
{
	word = htole64(word);
	memcpy(at, &word, WORD);
}

#endif
