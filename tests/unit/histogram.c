// SPDX-License-Identifier: MIT
/* Tests the latency histogram's accuracy, and its JSON form. */
#include "common/histogram-json.h"

#include <math.h>

#include "tests/unit/unit.h"

static int ascending(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* From a microsecond to ten minutes, in two histograms that are then merged. */
static void percentiles_are_within_one_percent_of_a_sorted_array(void **state)
{
	static const unsigned int per_100000[] = { 0,	  1000,	 25000, 50000, 90000,
						   99000, 99900, 99990, 100000 };
	static struct histogram halves[2];
	static uint64_t values[20000];
	uint64_t seed = 1;

	for (int round = 0; round < 200; round++) {
		size_t count = 1 + next_random(&seed) % (round % 2 ? ARRAY_SIZE(values) : 20);
		double spread = log(6e8) * (double)(1 + next_random(&seed) % 100) / 100;

		histogram_clear(&halves[0]);
		histogram_clear(&halves[1]);
		for (size_t i = 0; i < count; i++) {
			values[i] = (uint64_t)(1000 *
					       exp(spread * (double)(next_random(&seed) % 1000000) /
						   1e6));
			histogram_add(&halves[next_random(&seed) % 2], values[i]);
		}
		histogram_merge(&halves[0], &halves[1]);
		qsort(values, count, sizeof(*values), ascending);
		for (size_t i = 0; i < ARRAY_SIZE(per_100000); i++) {
			size_t rank = MAX(DIV_ROUND_UP(count * per_100000[i], 100000), 1);

			assert_near(histogram_percentile(&halves[0], per_100000[i] / 1000.0),
				    values[rank - 1], 0.004);
		}
	}
}

static void the_extremes_are_exact(void **state)
{
	static struct histogram histogram;

	assert_int_equal(histogram_percentile(&histogram, 50), 0);
	histogram_add(&histogram, 81001);
	histogram_add(&histogram, UINT64_MAX);
	assert_int_equal(histogram_percentile(&histogram, 0), 81001);
	assert_int_equal(histogram_percentile(&histogram, 100), UINT64_MAX);
}

static void one_slow_request_in_a_thousand_is_above_p999(void **state)
{
	static struct histogram histogram;

	for (int i = 0; i < 999; i++)
		histogram_add(&histogram, 81000);
	histogram_add(&histogram, 5000000);
	assert_near(histogram_percentile(&histogram, 99.9), 81000, 0.004);
	assert_int_equal(histogram_percentile(&histogram, 99.91), 5000000);
	assert_near(histogram_deviation(&histogram), 155475, 0.01);
}

static void json_with_a_missing_number_is_refused(void **state)
{
	static const char *const keys[] = { "min", "max", "sum", "buckets" };
	static struct histogram one, sum;
	auto_json json_t *whole = NULL;

	histogram_add(&one, 0);
	whole = histogram_to_json(&one);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		auto_json json_t *part = json_copy(whole);

		json_object_del(part, keys[i]);
		assert_false(histogram_merge_json(&sum, part));
	}
	assert_true(histogram_merge_json(&sum, whole));
	json_array_remove(json_object_get(whole, "buckets"), 1);
	assert_false(histogram_merge_json(&sum, whole));
	assert_int_equal(sum.count, 1);
}

RUN_TESTS(T(json_with_a_missing_number_is_refused),
	  T(percentiles_are_within_one_percent_of_a_sorted_array), T(the_extremes_are_exact),
	  T(one_slow_request_in_a_thousand_is_above_p999))
