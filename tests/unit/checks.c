// SPDX-License-Identifier: MIT
/* Tests how the checks' findings become KTAP and a verdict. */
#include "result/checks.h"

#include "analysis/ktap.h"
#include "tests/unit/unit.h"

static struct result result;

/* The first of three checks has ended with @verdict. */
static void begin(enum status verdict)
{
	auto_verdict struct verdict findings = {};

	result_free(&result);
	result_init(&result);
	checks_add(&result, "first");
	checks_add(&result, "second");
	checks_add(&result, LOG_CHECK);
	if (verdict)
		verdict_add(&findings, verdict, "why\n  a fix");
	check_end(&result, result.checks.items[0], &findings);
}

static void drop_last_check(void)
{
	free(result.checks.items[result.checks.count - 1]->name);
	list_remove(&result.checks, result.checks.count - 1);
}

static void assert_closes_as(enum status verdict, const char *part)
{
	auto_free char *text = NULL;

	checks_close(&result);
	text = ktap_next(&(struct ktap){}, &result);
	assert_contains(text, part);
	assert_int_equal(result.verdict.status, verdict);
}

static void each_check_goes_out_once(void **state)
{
	auto_free char *first = NULL, *second = NULL;
	struct ktap ktap = {};

	begin(STATUS_FAIL);
	first = ktap_next(&ktap, &result);
	second = ktap_next(&ktap, &result);
	assert_string_equal(
		first, "KTAP version 1\n1..3\n# first: why\n# first:   a fix\nnot ok 1 first\n");
	assert_string_equal(second, "");
}

static void a_crash_fails_the_check_under_way_and_the_log(void **state)
{
	begin(STATUS_PASS);
	verdict_add(&result.verdict, STATUS_FAIL, "crash");
	assert_closes_as(STATUS_FAIL, "ok 1 first\n# second: crash\nnot ok 2 second\n"
				      "# kernel-log-clean: crash\nnot ok 3 kernel-log-clean\n");
}

static void our_own_error_is_not_taken_for_an_earlier_failure(void **state)
{
	begin(STATUS_FAIL);
	verdict_add(&result.verdict, STATUS_ERROR, "disk full");
	assert_closes_as(STATUS_FAIL,
			 "not ok 2 second # ERROR error: disk full\nok 3 kernel-log-clean # SKIP");
}

static void an_interrupt_stops_one_check_and_skips_the_rest(void **state)
{
	begin(STATUS_INTERRUPTED);
	assert_closes_as(STATUS_INTERRUPTED, "# ERROR interrupted: why\nok 2 second # SKIP");
}

static void a_check_that_never_ran_is_no_pass(void **state)
{
	begin(STATUS_SKIP);
	assert_int_equal(result.verdict.status, STATUS_PASS);
	drop_last_check();
	drop_last_check();
	assert_closes_as(STATUS_SKIP, "ok 1 first # SKIP why\n");
}

static void a_bound_is_met_only_as_its_relation_says(void **state)
{
	assert_true(evidence_holds(&(struct evidence){ "", 5, "<=", 5 }));
	assert_true(evidence_holds(&(struct evidence){ "", 6, ">=", 5 }));
	assert_false(evidence_holds(&(struct evidence){ "", 5, ">", 5 }));
	assert_false(evidence_holds(&(struct evidence){ "", 6, "<=", 5 }));
}

RUN_TESTS(T(each_check_goes_out_once), T(a_crash_fails_the_check_under_way_and_the_log),
	  T(our_own_error_is_not_taken_for_an_earlier_failure),
	  T(an_interrupt_stops_one_check_and_skips_the_rest), T(a_check_that_never_ran_is_no_pass),
	  T(a_bound_is_met_only_as_its_relation_says))
