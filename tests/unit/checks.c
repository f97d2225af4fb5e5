// SPDX-License-Identifier: MIT
/* Tests how the checks' findings become KTAP and a verdict. */
#include "result/checks.h"

#include "report/summary/ktap.h"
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
	text = ktap_end(&(struct ktap){}, &result, NULL);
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

static void end_all(enum status verdict)
{
	list_for_each(check, &result.checks)
		if (!check_has_ended(check))
			check_end(&result, check, &(struct verdict){ verdict });
}

static void a_splat_after_the_last_check_fails_the_log(void **state)
{
	auto_free char *early = NULL;

	begin(STATUS_FAIL);
	end_all(STATUS_PASS);
	early = ktap_next(&(struct ktap){}, &result);
	assert_null(strstr(early, LOG_CHECK));
	verdict_add(&result.verdict, STATUS_FAIL, "splat");
	verdict_add(&result.verdict, STATUS_ERROR, "cannot restore");
	assert_closes_as(STATUS_FAIL,
			 "ok 2 second\n# kernel-log-clean: splat\nnot ok 3 kernel-log-clean\n");
}

static void any_other_late_trouble_goes_to_the_last_check(void **state)
{
	begin(STATUS_PASS);
	drop_last_check();
	end_all(STATUS_SKIP);
	verdict_add(&result.verdict, STATUS_INVALID, "overflow");
	assert_closes_as(STATUS_INVALID, "not ok 2 second # ERROR invalid: overflow\n");
}

static void a_check_that_judged_nothing_is_skipped(void **state)
{
	auto_verdict struct verdict findings = {};
	struct check_result *second;

	begin(STATUS_PASS);
	second = result.checks.items[1];
	strv_add(&second->notes, LEFT_OUT_NOTE "compaction: no");
	check_require_figures(second, &findings);
	check_end(&result, second, &findings);
	end_all(STATUS_PASS);
	assert_closes_as(STATUS_PASS, "ok 2 second # SKIP this host can do none of its parts\n");
	assert_closes_as(STATUS_PASS, "# verdict: pass, with 1 of 3 checks skipped\n");
}

static void a_bound_is_met_only_as_its_relation_says(void **state)
{
	assert_true(evidence_holds(&(struct evidence){ "", 5, "<=", 5 }));
	assert_true(evidence_holds(&(struct evidence){ "", 6, ">=", 5 }));
	assert_false(evidence_holds(&(struct evidence){ "", 5, ">", 5 }));
	assert_false(evidence_holds(&(struct evidence){ "", 6, "<=", 5 }));
}

static void a_count_is_printed_without_a_bound_unless_it_is_0(void **state)
{
	struct evidence count = { "answers", 7, ">=", 1, "pages", .text = "all 7 were right" };
	auto_free char *some = evidence_describe(&count), *none = NULL;

	assert_string_equal(some, "all 7 were right");
	count.value = 0;
	none = evidence_describe(&count);
	assert_string_equal(none, "answers: 0, which should be >= 1");
}

RUN_TESTS(T(a_count_is_printed_without_a_bound_unless_it_is_0), T(each_check_goes_out_once),
	  T(a_crash_fails_the_check_under_way_and_the_log),
	  T(our_own_error_is_not_taken_for_an_earlier_failure),
	  T(an_interrupt_stops_one_check_and_skips_the_rest), T(a_check_that_never_ran_is_no_pass),
	  T(a_splat_after_the_last_check_fails_the_log),
	  T(any_other_late_trouble_goes_to_the_last_check),
	  T(a_check_that_judged_nothing_is_skipped), T(a_bound_is_met_only_as_its_relation_says))
