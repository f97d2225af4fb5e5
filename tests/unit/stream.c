// SPDX-License-Identifier: MIT
/* Tests the keys, sizes and order of the requests that kvmpress-load generates. */
#include "loadgen/memcached/stream.h"

#include <inttypes.h>
#include <math.h>

#include "tests/unit/unit.h"

#define DRAWS 400000

static struct load_options options;
static struct strv words;
static unsigned int counts[1001];

static void parse(const char *line)
{
	struct error err;

	strv_free(&words);
	assert_int_equal(strv_split(&words, line, &err), 0);
	assert_int_equal(load_options_parse(&options, words.items, &err), 0);
}

static void count_draws(const char *flags, uint64_t second)
{
	auto_free char *line =
		xasprintf("--ratio 0:1 --key-minimum 1 --key-maximum 1000 %s", flags);
	struct request request;
	struct stream stream;

	parse(line);
	memset(counts, 0, sizeof(counts));
	stream_init(&stream, &options, 0, 0);
	for (int i = 0; i < DRAWS; i++) {
		stream_next(&stream, second, &request);
		assert_in_range(request.id, options.keys.min, options.keys.max);
		counts[request.id]++;
	}
}

static double share(size_t first, size_t last)
{
	double sum = 0;

	while (first <= last)
		sum += counts[first++];
	return sum / DRAWS;
}

static void walk_block(uint64_t index, struct range *lengths)
{
	uint64_t requests = load_client_requests(&options, index);
	struct request request;
	struct stream stream;

	*lengths = (struct range){ MIN(lengths->min, requests), MAX(lengths->max, requests) };
	stream_init(&stream, &options, index, 0);
	while (requests--) {
		stream_next(&stream, 0, &request);
		assert_in_range(request.id, options.keys.min, options.keys.max);
		counts[request.id - options.keys.min]++;
	}
}

static void pattern_p_covers_any_range_exactly_once(void **state)
{
	uint64_t seed = 1;

	for (int round = 0; round < 2000; round++) {
		uint64_t first = next_random(&seed) >> (3 + round % 61),
			 size = 1 + next_random(&seed) % (round % 2 ? 1000 : 20);
		uint64_t threads = 1 + next_random(&seed) % 9, clients = 1 + next_random(&seed) % 9;
		auto_free char *line = xasprintf(
			"--key-pattern P:P --ratio 1:0 -n allkeys -t %" PRIu64 " -c %" PRIu64
			" --key-minimum %" PRIu64 " --key-maximum %" PRIu64,
			threads, clients, first, first + size - 1);
		struct range lengths = { UINT64_MAX, 0 };

		parse(line);
		memset(counts, 0, sizeof(counts));
		for (uint64_t index = 0; index < threads * clients; index++)
			walk_block(index, &lengths);
		for (size_t i = 0; i < size; i++)
			assert_int_equal(counts[i], 1);
		assert_true(lengths.max - lengths.min <= 1);
	}
}

static void pattern_g_is_a_truncated_gaussian(void **state)
{
	count_draws("--key-pattern G:G", 0);
	assert_near(share(1, 500), 0.5, 0.01);
	assert_near(share(334, 667), 0.6827 / 0.9973, 0.01);
	count_draws("--key-pattern G:G --key-median 100 --key-stddev 10", 0);
	assert_near(share(90, 109), 0.6827, 0.01);
}

static void pattern_z_falls_with_the_id(void **state)
{
	static const struct {
		size_t first;
		double exponent;
	} cases[] = { { 0, 1 }, { 1, 0.5 }, { 1, 0.999999 }, { 1, 2 }, { 50, 4.9 } };

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_free char *flags =
			xasprintf("--key-pattern Z:Z --key-minimum %zu --key-zipf-exp %f",
				  cases[i].first, cases[i].exponent);
		size_t first = MAX(cases[i].first, 1);
		double all = 0, ten = 0;

		for (size_t id = first; id <= 1000; id++) {
			all += pow((double)id, -cases[i].exponent);
			ten = id < first + 10 ? all : ten;
		}
		count_draws(flags, 0);
		assert_int_equal(counts[0], 0);
		assert_near(share(first, first), pow((double)first, -cases[i].exponent) / all,
			    0.04);
		assert_near(share(first, first + 9), ten / all, 0.02);
	}
}

static void pattern_h_has_a_hot_set_that_moves(void **state)
{
	const char *flags = "--key-pattern R:H --hot-keys 30 --hot-reads 80 --hot-move 5";

	count_draws(flags, 4);
	assert_near(share(1, 300), 0.8, 0.01);
	assert_near(share(301, 650), 0.1, 0.03);
	count_draws(flags, 5);
	assert_near(share(301, 600), 0.8, 0.01);
	count_draws(flags, 15);
	assert_near(share(901, 1000) + share(1, 200), 0.8, 0.01);
}

static void the_hot_set_moves_by_requests_whatever_the_time(void **state)
{
	struct request request;
	struct stream stream;

	parse("--ratio 0:1 --key-maximum 999 --key-pattern R:H --hot-reads 100 --hot-move-requests 50");
	stream_init(&stream, &options, 0, 0);
	for (uint64_t i = 0; i < 1000; i++) {
		stream_next(&stream, i * i, &request);
		assert_int_equal(request.id / 100, i / 50 % 10);
	}
}

RUN_TESTS(T(the_hot_set_moves_by_requests_whatever_the_time),
	  T(pattern_p_covers_any_range_exactly_once), T(pattern_g_is_a_truncated_gaussian),
	  T(pattern_z_falls_with_the_id), T(pattern_h_has_a_hot_set_that_moves))
