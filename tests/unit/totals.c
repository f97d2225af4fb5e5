// SPDX-License-Identifier: MIT
#include "run/totals.h"

#include "common/histogram-json.h"
#include "tests/unit/unit.h"

static json_t *report(uint64_t ops, uint64_t ns, double seconds)
{
	auto_free struct histogram *histogram = xcalloc(1, sizeof(*histogram));

	for (uint64_t i = 0; i < ops; i++)
		histogram_add(histogram, ns);
	return json_pack("{s:I, s:f, s:f, s:o}", "ops", (json_int_t)ops, "seconds", seconds,
			 "latency_p99_ms", (double)ns / 1e6, "histogram",
			 histogram_to_json(histogram));
}

static void percentiles_are_those_of_all_requests_together(void **state)
{
	auto_json json_t *all =
		json_pack("[o, o]", report(9950, 1000000, 10), report(50, 100000000, 20));
	auto_json json_t *sum = totals_merge(all);

	assert_near(json_get_real(sum, "latency_p99_ms"), 1, 0.004);
	assert_near(json_get_real(sum, "latency_p999_ms"), 100, 0.004);
	assert_near(json_get_real(sum, "latency_avg_ms"), 1.495, 1e-9);
	assert_near(json_get_real(sum, "ops_per_sec"), 500, 1e-9);
	assert_null(json_object_get(sum, "corrupt"));
}

static void without_every_histogram_there_are_none(void **state)
{
	static const char *const bad[] = {
		"null",
		"{\"histogram\": {\"min\": 5, \"max\": 9, \"buckets\": [77777, 1]}}",
		"{\"histogram\": {\"min\": 5, \"max\": 9, \"buckets\": [5, -1, 6, 2]}}",
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		auto_json json_t *all = json_pack("[o, o]", report(10, 1000, 1),
						  json_loads(bad[i], JSON_DECODE_ANY, NULL));
		auto_json json_t *sum = totals_merge(all);

		assert_int_equal(json_get_count(sum, "ops"), 10);
		assert_null(json_object_get(sum, "latency_p99_ms"));
	}
}

RUN_TESTS(T(percentiles_are_those_of_all_requests_together),
	  T(without_every_histogram_there_are_none))
