// SPDX-License-Identifier: MIT
/*
 * Generates and checks the values of --verify.
 *
 * A value is a word and then blocks, and may end anywhere. The word is the identity of key and
 * size, XORed with the seed, so a stale copy gives its own seed away.
 */
#include "loadgen/memcached/value.h"

#include <inttypes.h>

#include "loadgen/memcached/value-blocks.h"

/* One to one, so that seeds and keys that differ never collide here. */
static inline uint64_t mix(uint64_t x)
{
	x = (x ^ x >> 32) * STEP;
	x = (x ^ x >> 29) * MASK;
	return x ^ x >> 32;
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
		hash = mix(hash ^ load_word(key->text + at));
	return mix(hash ^ load_part(key->text + at, key->length - at));
}

/* Not from the first word alone, or another key's value would pass for a stale copy. */
static inline uint64_t first_counter(uint64_t id, uint64_t seed)
{
	return mix(id + mix(seed));
}

/* @count is less than a block. memcmp()'s wide loads would stall on words that were just stored. */
static inline bool same(const char *a, const char *b, size_t count)
{
	for (; count >= WORD; a += WORD, b += WORD, count -= WORD)
		if (load_word(a) != load_word(b))
			return false;
	return load_part(a, count) == load_part(b, count);
}

void value_fill(char *value, size_t size, const struct key *key, uint64_t seed)
{
	uint64_t id = identity(key, size), counter = first_counter(id, seed);
	size_t head = MIN(size, WORD), count = (size - head) / BLOCK, tail = head + count * BLOCK;
	char part[BLOCK];

	store_word(part, id ^ seed);
	memcpy(value, part, head);
	fastest_blocks()->fill(value + head, count, counter);
	plain_blocks.fill(part, 1, counter + count * STEP);
	memcpy(value + tail, part, size - tail);
}

bool value_intact(const char *value, size_t size, const struct key *key, uint64_t seed)
{
	uint64_t id = identity(key, size), counter = first_counter(id, seed);
	size_t head = MIN(size, WORD), count = (size - head) / BLOCK, tail = head + count * BLOCK;
	char first[WORD], last[BLOCK];

	store_word(first, id ^ seed);
	plain_blocks.fill(last, 1, counter + count * STEP);
	/* We never store an empty value, so one has been cut short. */
	return size && same(value, first, head) && same(value + tail, last, size - tail) &&
	       fastest_blocks()->intact(value + head, count, counter);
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
		uint64_t own_seed = load_word(value) ^ identity(key, size);

		if (value_intact(value, size, key, own_seed))
			shape = xasprintf("a stale copy, written with --verify-seed %" PRIu64,
					  own_seed);
	}
	shape = shape ?: describe_shape(value, right, size, first);
	return xasprintf("key %s: offset %zu of %zu holds 0x%02x, not 0x%02x (%s)", key->text,
			 first, size, (unsigned char)value[first], (unsigned char)right[first],
			 shape);
}
