// SPDX-License-Identifier: MIT
/* Generates and checks the values of --verify. */
#include "loadgen/memcached/value.h"

#include <endian.h>
#include <inttypes.h>

/*
 * A value is little-endian words, of which the last may be cut short. The first is the identity
 * of key and size, XORed with the seed, so a stale copy gives its own seed away. The others come in
 * blocks of four: a scrambled counter, and three odd multiples of it. No word waits for another
 * block's, which lets the CPU overlap them.
 *
 * Servers that one release fills are read by the next, so these bytes must not change.
 */
#define WORD sizeof(uint64_t)
#define BLOCK (4 * WORD)
#define STEP UINT64_C(0x9e3779b97f4a7c15) /* 2^64 / the golden ratio */
#define MASK UINT64_C(0xb7e151628aed2a6b) /* the fraction of e */

static const uint64_t factors[] = { 1, STEP, MASK, UINT64_C(0x243f6a8885a308d3) /* of pi */ };

static inline uint64_t scramble(uint64_t counter)
{
	__uint128_t product = (__uint128_t)counter * (counter ^ MASK);

	return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

/* One to one, so that seeds and keys that differ never collide here. */
static inline uint64_t mix(uint64_t x)
{
	x = (x ^ x >> 32) * STEP;
	x = (x ^ x >> 29) * MASK;
	return x ^ x >> 32;
}

static inline uint64_t load(const char *at)
{
	uint64_t word;

	memcpy(&word, at, WORD);
	return le64toh(word);
}

static inline void store(char *at, uint64_t word)
{
	word = htole64(word);
	memcpy(at, &word, WORD);
}

/* @count is less than a word. */
static inline uint64_t load_part(const char *at, size_t count)
{
	uint64_t word = 0;

	while (count--)
		word = word << 8 | (unsigned char)at[count];
	return word;
}

static uint64_t identity(const struct key *key, size_t size)
{
	uint64_t hash = mix(STEP + (size << 8 | key->length));
	size_t at = 0;

	for (; at + WORD <= key->length; at += WORD)
		hash = mix(hash ^ load(key->text + at));
	return mix(hash ^ load_part(key->text + at, key->length - at));
}

/* Not from the first word alone, or another key's value would pass for a stale copy. */
static inline uint64_t first_counter(uint64_t id, uint64_t seed)
{
	return mix(id + mix(seed));
}

static inline void store_block(char *at, uint64_t counter)
{
	uint64_t word = scramble(counter);

#pragma GCC unroll 4
	for (size_t i = 0; i < ARRAY_SIZE(factors); i++)
		store(at + i * WORD, word * factors[i]);
}

/* Returns the bits that are wrong in any word. */
static inline uint64_t compare_block(const char *at, uint64_t counter)
{
	uint64_t word = scramble(counter), wrong = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < ARRAY_SIZE(factors); i++)
		wrong |= load(at + i * WORD) ^ word * factors[i];
	return wrong;
}

void value_fill(char *value, size_t size, const struct key *key, uint64_t seed)
{
	uint64_t id = identity(key, size), counter = first_counter(id, seed);
	size_t at = MIN(size, WORD);
	char part[BLOCK];

	store(part, id ^ seed);
	memcpy(value, part, at);
	for (; at + BLOCK <= size; at += BLOCK, counter += STEP)
		store_block(value + at, counter);
	store_block(part, counter);
	memcpy(value + at, part, size - at);
}

bool value_intact(const char *value, size_t size, const struct key *key, uint64_t seed)
{
	uint64_t id = identity(key, size), counter = first_counter(id, seed), wrong;
	size_t at = MIN(size, WORD);
	char part[BLOCK];

	store(part, id ^ seed);
	/* We never store an empty value, so one has been cut short. */
	wrong = !size || memcmp(value, part, at) != 0;
	for (; at + BLOCK <= size; at += BLOCK, counter += STEP)
		wrong |= compare_block(value + at, counter);
	store_block(part, counter);
	return !wrong && !memcmp(value + at, part, size - at);
}

static char *describe_shape(const char *value, const char *right, size_t size, size_t first)
{
	size_t wrong = 0, last = first, zeros = 0, letters = 0;

	for (size_t i = first; i < size; i++) {
		if (value[i] == right[i])
			continue;
		last = i;
		wrong++;
		zeros += !value[i];
		letters += value[i] == 'x';
	}
	if (wrong > 1 && zeros == wrong)
		return xasprintf("zeroed up to offset %zu", last);
	if (wrong > size / 2 && letters == wrong)
		return xstrdup("it was stored without --verify");
	if (first < WORD && wrong > size / 2)
		return xstrdup("all of it differs: it was cut short, or is another key's");
	return xasprintf("%zu %s, up to offset %zu", wrong,
			 wrong == 1 ? "byte differs" : "bytes differ", last);
}

char *value_describe_damage(const char *value, size_t size, const struct key *key, uint64_t seed)
{
	auto_free char *right = xcalloc(size, 1);
	auto_free char *shape = NULL;
	size_t first = 0;

	if (!size)
		return xasprintf("key %s: the value ends at offset 0", key->text);
	value_fill(right, size, key, seed);
	while (first < size - 1 && value[first] == right[first])
		first++;
	if (size >= 2 * WORD) {
		uint64_t own_seed = load(value) ^ identity(key, size);

		if (value_intact(value, size, key, own_seed))
			shape = xasprintf("a stale copy, written with --verify-seed %" PRIu64,
					  own_seed);
	}
	shape = shape ?: describe_shape(value, right, size, first);
	return xasprintf("key %s: offset %zu of %zu holds 0x%02x, not 0x%02x (%s)", key->text,
			 first, size, (unsigned char)value[first], (unsigned char)right[first],
			 shape);
}
