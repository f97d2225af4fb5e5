// SPDX-License-Identifier: MIT
/*
 * Draws matrices of runs of checks, with every way in which a run can go wrong by itself. The exit
 * code, KTAP, JUnit, Markdown and the text must agree, and none may be better than the worst leaf.
 */
#include "common/text.h"
#include "report/ci.h"
#include "report/summary/ktap.h"
#include "report/summary/matrix-report.h"
#include "report/summary/summary.h"
#include "result/checks.h"
#include "tests/unit/unit.h"

#define TREES 3000

/* The oracle's own order, from the mildest. A skip beside anything else does not count. */
static const enum status order[] = { STATUS_SKIP,  STATUS_PASS, STATUS_INVALID,
				     STATUS_ERROR, STATUS_FAIL, STATUS_INTERRUPTED };

static uint64_t seed = 24;

static size_t roll(size_t sides)
{
	return next_random(&seed) % sides;
}

static enum status worse(enum status a, enum status b)
{
	size_t i = 0;

	while (order[i] != a && order[i] != b)
		i++;
	return order[i] == a ? b : a;
}

static enum status draw_status(void)
{
	return order[roll(4) ? roll(2) : roll(ARRAY_SIZE(order) - 1)];
}

static bool is_green(enum status status)
{
	return status == STATUS_PASS || status == STATUS_SKIP;
}

static void end_check(struct result *result, struct check_result *check, enum status status)
{
	auto_verdict struct verdict findings = {};

	if (status)
		verdict_add(&findings, status, "a reason\nok 9 # SKIP <failure");
	check_end(result, check, &findings);
}

/* Returns the worst leaf. @streamed gets the KTAP as it would be printed while the run goes on. */
static enum status draw_run(struct result *result, struct text *streamed, struct ktap *ktap)
{
	size_t count = 1 + roll(4), ended = roll(3) ? count : roll(count + 1);
	enum status worst = STATUS_SKIP;
	bool strict = !roll(5);

	result_init(result);
	for (size_t i = 0; i < count; i++) {
		auto_free char *name = xasprintf("check-%zu", i);

		checks_add(result, i + 1 == count && roll(2) ? LOG_CHECK : name);
	}
	for (size_t i = 0; i < ended; i++) {
		enum status status = draw_status();
		auto_free char *lines = NULL;

		end_check(result, result->checks.items[i], status);
		if (strict)
			checks_refuse_skips(result, REFUSE_ALL);
		lines = ktap_next(ktap, result);
		text_addf(streamed, "%s", lines);
		worst = worse(worst, strict && status == STATUS_SKIP ? STATUS_INVALID : status);
	}
	for (size_t i = ended < count ? 1 + roll(2) : roll(3) / 2; i; i--) {
		enum status status = order[2 + roll(ARRAY_SIZE(order) - 2)];

		verdict_add(&result->verdict, status, "trouble %zu", i);
		worst = worse(worst, status);
	}
	checks_close(result);
	return worst;
}

static size_t count_lines(const char *text, const char *start)
{
	size_t count = 0;

	for_each_line(line, text)
		count += !!skip_prefix(line, start);
	return count;
}

static void assert_ktap(const char *ktap, size_t tests, enum status status)
{
	auto_free char *plan = xasprintf("KTAP version 1\n1..%zu\n", tests);

	assert_non_null(skip_prefix(ktap, plan));
	assert_int_equal(count_lines(ktap, "ok ") + count_lines(ktap, "not ok "), tests);
	assert_int_equal(!count_lines(ktap, "not ok "), is_green(status));
}

static void assert_word_after(const char *text, const char *before, enum status status)
{
	const char *at = strstr(text, before), *rest;

	assert_non_null(at);
	rest = skip_prefix(at + strlen(before), verdict_name(status));
	assert_true(rest && strchr(",\n", *rest));
}

static void assert_views(const struct outcome *outcome, const char *heading, enum status status)
{
	auto_free char *junit = junit_of_outcome(outcome), *markdown = markdown_of_outcome(outcome);
	auto_free char *message = xasprintf(" message=\"%s: ", verdict_name(status));

	assert_int_equal(outcome->verdict.status, status);
	assert_word_after(outcome->details, "verdict: ", status);
	assert_word_after(markdown, heading, status);
	assert_int_equal(!strstr(junit, "<failure") && !strstr(junit, "<error"), is_green(status));
	assert_true(status == STATUS_PASS || strstr(junit, message));
	assert_true(!strstr(junit, "<failure") || worse(status, STATUS_FAIL) == status);
}

static void assert_skips_are_counted(const struct outcome *outcome, const struct result *result)
{
	auto_free char *headline = outcome_headline(outcome), *wanted = NULL;
	size_t skipped = 0;

	list_for_each(check, &result->checks)
		skipped += check->verdict.status == STATUS_SKIP;
	wanted = xasprintf("with %zu of %zu check", skipped, result->checks.count);
	assert_int_equal(!!strstr(headline, wanted), !!skipped);
}

static enum status try_run(struct result *result)
{
	auto_outcome struct outcome outcome = {};
	auto_text struct text streamed = {};
	auto_free char *rest = NULL;
	struct ktap ktap = {};
	enum status worst = draw_run(result, &streamed, &ktap);

	rest = ktap_end(&ktap, result, NULL);
	text_addf(&streamed, "%s", rest);
	summary_outcome(&outcome, result);
	assert_int_equal(result->verdict.status, worst);
	assert_ktap(streamed.data, result->checks.count, worst);
	assert_word_after(streamed.data, "# verdict: ", worst);
	assert_views(&outcome, "### kvmpress : ", worst);
	assert_skips_are_counted(&outcome, result);
	return worst;
}

static enum status try_matrix(void)
{
	struct matrix_result matrix = { .folder = "out" };
	auto_outcome struct outcome outcome = {};
	auto_text struct text ktap = {};
	enum status worst = STATUS_SKIP;
	size_t cells = 1 + roll(3);

	for (size_t i = 0; i < cells; i++) {
		struct cell_result *cell = list_add(&matrix.cells);
		auto_free char *lines = NULL;

		cell->name = "cell";
		worst = worse(worst, try_run(&cell->result));
		lines = ktap_of_cell(&matrix, i, cells);
		text_addf(&ktap, "%s", lines);
	}
	matrix_outcome(&outcome, &matrix);
	assert_ktap(text_str(&ktap), cells, worst);
	assert_views(&outcome, "### kvmpress matrix: ", worst);
	list_for_each(cell, &matrix.cells)
		result_free(&cell->result);
	list_free(&matrix.cells);
	return worst;
}

static void every_view_of_a_matrix_shows_its_worst_leaf(void **state)
{
	size_t seen[STATUS_INTERRUPTED + 1] = {};

	for (int i = 0; i < TREES; i++)
		seen[try_matrix()]++;
	for (size_t i = 0; i < ARRAY_SIZE(order); i++)
		assert_true(seen[order[i]] > 10);
}

/* NOLINTNEXTLINE(misc-no-recursion): @depth falls */
static enum status draw_tree(struct outcome *outcome, int depth)
{
	size_t parts = depth ? roll(4) : 0;
	enum status own = parts ? order[1 + roll(8) / 7 * roll(4)] : draw_status();
	enum status worst = parts && !own ? STATUS_SKIP : own;

	outcome->speaks_for_parts = roll(2);
	outcome->details = xstrdup("");
	if (own)
		verdict_add(&outcome->verdict, own, "a reason");
	for (size_t i = 0; i < parts; i++) {
		struct outcome *part = outcome_add(outcome, 1 + roll(PART_KINDS - 1), "part");

		worst = worse(worst, draw_tree(part, depth - 1));
	}
	return worst;
}

/* As those of series and compare, which have no KTAP. */
static void a_tree_of_any_shape_folds_to_its_worst_leaf(void **state)
{
	for (int i = 0; i < TREES; i++) {
		auto_outcome struct outcome root = { xstrdup("") };
		enum status worst = draw_tree(&root, 4);
		size_t reasons;

		outcome_fold(&root);
		reasons = root.verdict.reasons.count;
		outcome_fold(&root);
		assert_int_equal(root.verdict.reasons.count, reasons);
		assert_int_equal(!reasons, worst == STATUS_PASS);
		free(root.details);
		root.details = summary_verdict(&root, &root.verdict.reasons);
		assert_views(&root, "### kvmpress : ", worst);
	}
}

RUN_TESTS(T(every_view_of_a_matrix_shows_its_worst_leaf),
	  T(a_tree_of_any_shape_folds_to_its_worst_leaf))
