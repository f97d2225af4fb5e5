// SPDX-License-Identifier: MIT
/* Tests the statistics and the gate against numbers from SciPy or from brute force. */
#include <math.h>

#include "analysis/gate-contrast.h"
#include "tests/unit/unit.h"

#define VALUES(...) (const double[]){ __VA_ARGS__ }, ARRAY_SIZE(((const double[]){ __VA_ARGS__ }))
#define EXPERIMENTS 2000
#define METRICS 4

static struct error err;
static uint64_t seed = 1;

static void welch_takes_unequal_sizes_and_spreads(void **state)
{
	struct welch welch;

	assert_true(welch_test(describe(VALUES(1, 2, 4)), describe(VALUES(3, 9, 14, 20, 27, 8)),
			       &welch));
	assert_near(welch.p, 0.0254997200204, 1e-9);
	assert_near(welch_margin(&welch, 0.05), 9.20362032822, 1e-8);
	assert_false(welch_test(describe(VALUES(0.1, 0.1, 0.1)), describe(VALUES(3, 3)), &welch));
	assert_false(welch_test(describe(VALUES(1)), describe(VALUES(3, 4)), &welch));
}

static void counts_that_agree_are_tested_by_the_normal_curve(void **state)
{
	struct description exact = describe_as_counted(describe(VALUES(1000, 1000)));
	struct welch welch;

	assert_true(welch_test(exact, describe_as_counted(describe(VALUES(1010, 1010))), &welch));
	assert_near(welch.p, erfc(10 / sqrt(4 * 4 + 4.04 * 4.04)), 1e-12);
	assert_near(welch_margin(&welch, 0.05) / welch.error, 1.95996398454, 1e-8);
	assert_true(welch_test(exact, describe_as_counted(describe(VALUES(990, 1010))), &welch));
	assert_near(welch.error, sqrt(8 + 100), 1e-9);
	assert_true(welch.freedom < 2);
}

static void mann_whitney_is_exact_with_ties_too(void **state)
{
	assert_near(mann_whitney_p(VALUES(1, 2, 4), VALUES(3, 9, 14, 20, 27, 8)), 4 / 84.0, 1e-12);
	assert_near(mann_whitney_p(VALUES(1, 1, 2, 3, 3), VALUES(3, 3, 4, 2)), 34 / 126.0, 1e-12);
	assert_near(mann_whitney_p(VALUES(5, 5, 5), VALUES(5, 5)), 1, 0);
}

static void holm_steps_down_and_never_falls(void **state)
{
	double p[] = { 0.04, 0.01, 0.03, 0.6 };

	holm_adjust(p, ARRAY_SIZE(p));
	for (size_t i = 0; i < ARRAY_SIZE(p); i++)
		assert_near(p[i], ((double[]){ 0.09, 0.04, 0.09, 0.6 })[i], 1e-12);
}

static double uniform(void)
{
	return ((double)(next_random(&seed) >> 11) + 0.5) * 0x1p-53;
}

static double normal(void)
{
	double radius = sqrt(-2 * log(uniform()));

	return radius * cos(2 * M_PI * uniform());
}

struct findings {
	double any, first, failed, blind; /* shares of the experiments */
};

/* The first of several metrics moves by @change. The gate is at 5%. */
static struct findings simulate(double change, double noise, int runs)
{
	static const char *const names[METRICS] = { "a", "b", "c", "d" };
	struct findings found = {};

	for (int drawn = 0; drawn < EXPERIMENTS; drawn++) {
		struct comparison comparison = { samples_new(), { "A", .gate = 5 } };
		const struct contrast *first;
		bool any = false;

		for (int i = 0; i < 2 * runs * METRICS; i++) {
			bool after = i >= runs * METRICS;
			double value = 100 * (1 + noise * normal()) *
				       (1 + (after && i % METRICS == 0 ? change : 0));

			samples_add(comparison.samples,
				    &(struct sampled){ after ? "B" : "A", "", names[i % METRICS],
						       "", "higher", value, .judged = true },
				    &err);
		}
		assert_int_equal(comparison_make(&comparison, &err), 0);
		list_for_each(row, &comparison.rows)
			any |= row->sides.items[1]->judgement != UNCLEAR;
		first = comparison.contrasts.items[0];
		assert_string_equal(first->row->metric, names[0]);
		found.any += any * 1.0 / EXPERIMENTS;
		found.first += (first->side->judgement == (change < 0 ? WORSE : BETTER)) * 1.0 /
			       EXPERIMENTS;
		found.failed += (gate_contrast(first, 5) == STATUS_FAIL) * 1.0 / EXPERIMENTS;
		found.blind += (gate_contrast(first, 5) == STATUS_INVALID) * 1.0 / EXPERIMENTS;
		comparison_free(&comparison);
	}
	print_message(
		"change %g, noise %g, %d runs: any %.4f, the first %.4f, gate fails %.4f, is blind %.4f\n",
		change, noise, runs, found.any, found.first, found.failed, found.blind);
	return found;
}

static void equal_sides_are_seldom_told_apart(void **state)
{
	assert_true(simulate(0, 0.02, 5).any <= 0.055);
}

static void ten_percent_is_found_in_two_percent_of_noise(void **state)
{
	struct findings found = simulate(-0.1, 0.02, 5);

	assert_true(found.first >= 0.95 && found.failed >= 0.95);
}

static void a_gate_in_too_much_noise_does_not_pass_a_regression(void **state)
{
	struct findings found = simulate(-0.1, 0.1, 3);

	assert_true(found.failed + found.blind >= 0.95);
}

static void the_runs_needed_are_those_of_the_power_tables(void **state)
{
	struct description noisy = { .count = 3, .deviation = 1 };

	assert_int_equal(welch_runs_needed(noisy, noisy, 1, 0.05, 1000), 17);
	assert_int_equal(welch_runs_needed(noisy, noisy, 0.5, 0.05, 1000), 64);
	assert_int_equal(welch_runs_needed(noisy, noisy, 0.001, 0.05, 1000), 1000);
}

RUN_TESTS(T(welch_takes_unequal_sizes_and_spreads),
	  T(counts_that_agree_are_tested_by_the_normal_curve),
	  T(mann_whitney_is_exact_with_ties_too), T(holm_steps_down_and_never_falls),
	  T(equal_sides_are_seldom_told_apart), T(ten_percent_is_found_in_two_percent_of_noise),
	  T(a_gate_in_too_much_noise_does_not_pass_a_regression),
	  T(the_runs_needed_are_those_of_the_power_tables))
