// SPDX-License-Identifier: MIT
/* Tests the verdict on a patch series. */
#include "arch/arch.h"
#include "result/checks.h"
#include "result/series-outcome.h"
#include "tests/unit/unit.h"

/* Pass, fail, invalid, error, skip, or not reached. */
static void add_check(struct result *result, const char *name, char letter)
{
	static const enum status statuses[] = { STATUS_PASS,  STATUS_FAIL, STATUS_INVALID,
						STATUS_ERROR, STATUS_SKIP, STATUS_SKIP };

	verdict_add(&list_get(&result->checks, name)->verdict,
		    statuses[strcspn("pfiesn", (char[]){ letter, 0 })], "%s",
		    letter == 'n' ? NOT_REACHED : "why");
}

/* Each of @steps has a letter for each check. The first is the base. */
static void expect_verdict(const char *const *steps, uint64_t hits, enum status status,
			   const char *reason)
{
	static const char *const names[] = { "first", "second", "third" };
	struct series_result result = {};
	struct series_arch *arch = list_add(&result.arches);
	struct series_mode *mode = list_add(&arch->modes);
	auto_outcome struct outcome outcome = {};
	auto_free char *said = NULL;

	arch->name = "x86_64";
	mode->name = xstrdup(arch->name);
	list_add(&list_get(&result.coverage.files, "a.c")->lines)->state =
		hits ? LINE_RAN : LINE_NEVER_RAN;
	for_each_entry(letters, steps) {
		struct series_step *step = list_add(&mode->steps);

		*step = (struct series_step){ mode->steps.count - 1, letters };
		if (step->number)
			strv_add(&result.titles, letters);
		for (size_t i = 0; i < ARRAY_SIZE(names) && letters[i]; i++)
			add_check(&step->result, names[i], letters[i]);
	}
	series_result_outcome(&result, &outcome);
	series_result_fold(&result, &outcome);
	said = verdict_headline(&outcome.verdict);
	assert_int_equal(outcome.verdict.status, status);
	assert_contains(said, reason);
	series_result_free(&result);
}

static void the_first_patch_that_fails_is_named_even_if_the_next_mends_it(void **state)
{
	expect_verdict(STRINGS("pp", "pp", "pf", "pp"), 1, STATUS_FAIL,
		       "patch 2/3 (\"pf\") is the first that fails second.");
}

static void a_failure_of_the_base_is_not_blamed_on_the_patches(void **state)
{
	expect_verdict(STRINGS("fp", "fp"), 1, STATUS_INVALID, "the base fails first too");
	expect_verdict(STRINGS("fp", "ff"), 1, STATUS_FAIL, "the first that fails second.");
	expect_verdict(STRINGS("fs", "ps"), 1, STATUS_PASS, "");
	expect_verdict(STRINGS("fn", "pp"), 1, STATUS_PASS, "");
	expect_verdict(STRINGS("fn", "pf"), 1, STATUS_INVALID, "The base gave no verdict");
	expect_verdict(STRINGS("pi", "pf"), 1, STATUS_INVALID,
		       "with the base, this proves nothing");
	expect_verdict(STRINGS("ps", "pf"), 1, STATUS_FAIL, "the first that fails second.");
}

static void a_series_that_was_not_tested_does_not_pass(void **state)
{
	expect_verdict(STRINGS("pp", "pp"), 0, STATUS_INVALID, "None of the changed lines ran");
	expect_verdict(STRINGS("pp", "pi"), 1, STATUS_INVALID, "proves nothing: second");
	expect_verdict(STRINGS("pp", "sp"), 1, STATUS_INVALID, "proves nothing: first");
	expect_verdict(STRINGS("pss", "pss"), 1, STATUS_INVALID, "most of the checks were skipped");
	expect_verdict(STRINGS("pi", "pp"), 1, STATUS_INVALID,
		       "with the base, this proves nothing");
	expect_verdict(STRINGS("fe", "pp"), 1, STATUS_ERROR, "with the base, this proves nothing");
}

RUN_TESTS(T(the_first_patch_that_fails_is_named_even_if_the_next_mends_it),
	  T(a_failure_of_the_base_is_not_blamed_on_the_patches),
	  T(a_series_that_was_not_tested_does_not_pass))
