// SPDX-License-Identifier: MIT
/* Tests that --verify accepts intact values and describes damaged ones. */
#include "loadgen/memcached/value.h"

#include "loadgen/memcached/value-blocks.h"
#include "tests/unit/unit.h"

#define SIZE 16384
#define PAGE 4096

static char value[SIZE];
static struct key key;

static void fill(uint64_t id, size_t size, uint64_t seed)
{
	key_init(&key, "memtier-");
	value_fill(value, size, key_format(&key, id), seed);
}

static void assert_damaged(size_t size, const char *where, const char *how)
{
	auto_free char *text = NULL;

	key_format(&key, 7);
	assert_false(value_intact(value, size, &key, 0));
	text = value_describe_damage(value, size, &key, 0);
	assert_contains(text, "key memtier-7: ");
	assert_contains(text, where);
	assert_contains(text, how);
}

/* A release must verify what an earlier one stored, on any architecture. */
static void the_bytes_never_change(void **state)
{
	fill(120000000, 43, 5);
	assert_memory_equal(value,
			    "\x0d\x54\x60\xce\x8e\xa8\x82\xba\x09\x80\x17\x35\x21\xe1\xd5"
			    "\xa7\xbd\xdc\x8b\x36\x41\x56\xf6\x73\xc3\xfd\x28\x6e\xcf\x39"
			    "\x1c\x49\x6b\xcf\x19\xb1\x4a\x5a\xc2\x52\xd8\xae\xf5",
			    43);
}

static void every_flipped_bit_is_caught_at_every_size(void **state)
{
	for (size_t size = 1; size <= 300; size++) {
		fill(7, size, 0);
		assert_true(value_intact(value, size, &key, 0));
		for (size_t bit = 0; bit < 8 * size; bit++) {
			value[bit / 8] ^= (char)(1 << bit % 8);
			assert_false(value_intact(value, size, &key, 0));
			value[bit / 8] ^= (char)(1 << bit % 8);
		}
	}
	fill(7, SIZE, 0);
	value[5000] ^= 4;
	assert_damaged(SIZE, "offset 5000 of 16384", "1 byte differs");
}

static void the_plain_code_and_the_fastest_agree(void **state)
{
	static char plain[SIZE];
	const size_t count = 33;

	plain_blocks.fill(plain + 1, count, 7);
	fastest_blocks()->fill(value + 1, count, 7);
	assert_memory_equal(value + 1, plain + 1, count * BLOCK);
	assert_true(plain_blocks.intact(value + 1, count, 7));
	for (size_t at = 1; at <= count * BLOCK; at++) {
		value[at] ^= 16;
		assert_false(plain_blocks.intact(value + 1, count, 7));
		value[at] ^= 16;
	}
}

static void a_zeroed_or_shifted_page_is_caught(void **state)
{
	fill(7, SIZE, 0);
	memset(value + PAGE, 0, PAGE);
	assert_damaged(SIZE, "offset 4096 of", "zeroed up to offset 8191");
	fill(7, SIZE, 0);
	memcpy(value + PAGE, value + 2 * PAGE, PAGE);
	assert_damaged(SIZE, "offset 4096 of", "bytes differ, up to offset 8191");
}

static void a_truncated_value_is_caught(void **state)
{
	fill(7, SIZE, 0);
	for (size_t size = 4; size < SIZE; size++)
		assert_false(value_intact(value, size, &key, 0));
	assert_damaged(SIZE - 1, " of 16383 holds", "cut short");
	assert_damaged(0, "offset 0", "ends");
}

static void a_stale_value_and_another_keys_are_caught(void **state)
{
	fill(7, SIZE, 41);
	assert_damaged(SIZE, "offset 0", "a stale copy, written with --verify-seed 41");
	fill(8, SIZE, 0);
	assert_damaged(SIZE, "offset 0", "another key's");
	memset(value, 'x', SIZE);
	assert_damaged(SIZE, "offset 0", "stored without --verify");
}

RUN_TESTS(T(the_bytes_never_change), T(every_flipped_bit_is_caught_at_every_size),
	  T(the_plain_code_and_the_fastest_agree), T(a_zeroed_or_shifted_page_is_caught),
	  T(a_truncated_value_is_caught), T(a_stale_value_and_another_keys_are_caught))
