// SPDX-License-Identifier: MIT
/* The verdict on a patch series: each step's checks, beside those of the base. */
#include "result/series-outcome.h"

#include "common/text.h"
#include "result/checks.h"

/* What one step is judged by. */
struct judging {
	const struct series_result *result;
	const struct series_mode *mode;
	const struct series_step *step;
	struct outcome *outcome;
};

static void blame(const struct judging *it, const struct series_step *before)
{
	const struct series_step *step = it->step;
	auto_free char *broken = series_list_checks(it->mode, step, CHECK_BROKEN);
	auto_free char *what =
		step->compile_error ? xstrdup("does not compile") : xasprintf("fails %s", broken);

	if (before->number + 1 == step->number)
		verdict_add(&it->outcome->verdict, STATUS_FAIL,
			    "On %s, patch %zu/%zu (\"%s\") is the first that %s.", it->mode->name,
			    step->number, it->result->titles.count, step->title, what);
	else
		verdict_add(&it->outcome->verdict, STATUS_FAIL,
			    "On %s, the series %s, unlike its base. --each finds the patch.",
			    it->mode->name, what);
}

/* Beside the base. A failure of the base's that a later patch may mend is not judged. */
static void add_check(const struct judging *it, const struct check_result *check)
{
	enum change_in_check change = series_compare_check(it->mode, check);
	bool is_tip = it->step == series_tip(it->mode);
	struct outcome *part;

	if (change == CHECK_FAILS_IN_BOTH && !is_tip)
		return;
	part = check_outcome(it->outcome, check);
	if (!is_tip) {
		part->kind = PART_EARLIER_CHECK;
		part->pieces_left_out = 0;
	}
	if (change == CHECK_FAILS_IN_BOTH || change == CHECK_FAILS_ALONE)
		part->verdict.status = STATUS_INVALID;
	/* A check that the patches have lost is skipped, and proves nothing. */
	if (change == CHECK_UNPROVED && check->verdict.status == STATUS_SKIP) {
		part->left_out = true;
		if (!series_step_fails(it->mode, it->step))
			part->verdict.status = STATUS_INVALID;
	}
}

/* The log has something to say only about what the other checks have done. */
static void require_most_checks(const struct judging *it)
{
	size_t all = 0, skipped = 0;

	list_for_each(check, &it->step->result.checks) {
		if (streq(check->name, LOG_CHECK) || streq(check->name, REQUIRE_CHECK))
			continue;
		all++;
		skipped += check->verdict.status == STATUS_SKIP && !check_was_not_reached(check);
	}
	if (2 * skipped > all)
		verdict_add(&it->outcome->verdict, STATUS_INVALID,
			    "On %s, most of the checks were skipped, so a pass would say little.",
			    it->mode->name);
}

static void explain_doubts(const struct judging *it)
{
	auto_free char *old = series_list_checks(it->mode, it->step, CHECK_FAILS_IN_BOTH);
	auto_free char *alone = series_list_checks(it->mode, it->step, CHECK_FAILS_ALONE);
	struct verdict *verdict = &it->outcome->verdict;

	if (*old && it->step == series_tip(it->mode))
		verdict_add(
			verdict, STATUS_INVALID,
			"On %s, the base fails %s too, which could hide a fault of the patches.",
			it->mode->name, old);
	if (*alone)
		verdict_add(
			verdict, STATUS_INVALID,
			"On %s, after patch %zu, this fails: %s. The base gave no verdict on it, so the patches cannot be blamed.",
			it->mode->name, it->step->number, alone);
}

/* An error stays one, so that the same command does that run again. */
static void explain_gaps(const struct judging *it)
{
	auto_free char *when = it->step->number ? xasprintf("after patch %zu", it->step->number) :
						  xstrdup("with the base");
	auto_text struct text names = {};
	enum status status = STATUS_INVALID;

	list_for_each(check, &it->step->result.checks) {
		if (series_compare_check(it->mode, check) != CHECK_UNPROVED ||
		    (!it->step->number && check->verdict.status == STATUS_SKIP))
			continue;
		text_addf(&names, "%s%s", names.length ? ", " : "", check->name);
		status = check->verdict.status == STATUS_ERROR ? STATUS_ERROR : status;
	}
	if (names.length)
		verdict_add(&it->outcome->verdict, status, "On %s, %s, this proves nothing: %s",
			    it->mode->name, when, names.data);
}

/* Whatever differs between two boots of one kernel, the patches did not cause it. */
static void judge_unchanged(const struct judging *it)
{
	bool healthy = !it->mode->steps.items[0]->result.verdict.status &&
		       !it->step->result.verdict.status;

	verdict_add(&it->outcome->verdict, healthy ? STATUS_SKIP : STATUS_INVALID,
		    "On %s, the patches change nothing in the kernel%s.", it->mode->name,
		    healthy ? "" : ", which does not pass");
}

/* Only the first step that fails is explained. @blamed is its number. */
static void judge_step(const struct judging *it, const struct series_step *before, size_t *blamed)
{
	bool fails = series_step_fails(it->mode, it->step);

	if (it->step == series_tip(it->mode) && series_changes_nothing(it->mode)) {
		judge_unchanged(it);
		return;
	}
	list_for_each(check, &it->step->result.checks)
		add_check(it, check);
	if (fails && it->step->number < *blamed)
		blame(it, before);
	else if (fails)
		it->outcome->verdict.status = STATUS_FAIL;
	*blamed = fails ? MIN(*blamed, it->step->number) : *blamed;
	explain_doubts(it);
	if (fails)
		return;
	explain_gaps(it);
	if (it->step == series_tip(it->mode))
		require_most_checks(it);
}

static struct outcome *add_step(struct outcome *whole, const struct series_mode *mode,
				const struct series_step *step)
{
	auto_free char *name = xasprintf("%s, patch %zu", mode->name, step->number);
	struct outcome *outcome = outcome_add(whole, PART_STEP, name);

	outcome->subject = xstrdup("checks");
	outcome->details = xstrdup(step->compile_error ?: step->title);
	outcome->seconds = step->result.seconds;
	outcome->names_itself = outcome->speaks_for_parts = true;
	return outcome;
}

/* The base may fail, if the patches mend that. But it must not prove nothing. */
static void judge_arch(const struct series_result *result, const struct series_arch *arch,
		       struct outcome *outcome)
{
	size_t blamed = SIZE_MAX;

	outcome->names_itself = true;
	list_for_each(mode, &arch->modes) {
		struct series_step *const *steps = mode->steps.items;

		if (mode->steps.count)
			explain_gaps(&(struct judging){ result, mode, steps[0], outcome });
		for (size_t i = 1; i < mode->steps.count; i++)
			judge_step(&(struct judging){ result, mode, steps[i],
						      add_step(outcome, mode, steps[i]) },
				   steps[i - 1], &blamed);
	}
}

void series_result_outcome(const struct series_result *result, struct outcome *outcome)
{
	bool changes = false;

	*outcome = (struct outcome){ xstrdup(""), xstrdup("series") };
	list_for_each(arch, &result->arches) {
		judge_arch(result, arch, outcome_add(outcome, PART_ARCH, arch->name));
		changes |= !series_changes_nothing(series_first_mode(arch));
	}
	if (!changes)
		verdict_add(
			&outcome->verdict, STATUS_INVALID,
			"The base and the patches build the same kernel, so the patches were not tested.");
}

/* Returns the start of the headline's remark, or NULL if all are compiled. */
static char *judge_files(const struct series_result *result, struct verdict *verdict)
{
	size_t count = 0;

	list_for_each(file, &result->files) {
		if (!file_is_not_compiled(file))
			continue;
		verdict_add(verdict, STATUS_INVALID, "%s was not compiled: %s", file->name,
			    file->obstacle);
		count++;
	}
	return count ? xasprintf("%zu file%s NOT COMPILED", count, plural(count)) : NULL;
}

static void judge_coverage(const struct series_result *result, const struct line_tally *lines,
			   struct verdict *verdict)
{
	size_t ran = lines->in_state[LINE_RAN];

	if (result->coverage.missing && lines->in_state[LINE_UNKNOWN])
		verdict_add(verdict, STATUS_INVALID, "The coverage is missing, as %s.",
			    result->coverage.missing);
	else if (!ran && lines->never_ran)
		verdict_add(verdict, STATUS_INVALID,
			    "None of the changed lines ran, so the checks say nothing about them.");
	else if (100 * (double)ran < result->least_coverage * (double)lines->all)
		verdict_add(verdict, STATUS_INVALID,
			    "Only %zu of %zu changed lines ran, and --min-coverage asks for %g%%.",
			    ran, lines->all, result->least_coverage);
}

static char *remark_on(const struct series_result *result, const struct line_tally *lines,
		       const char *but)
{
	size_t unknown = lines->in_state[LINE_UNKNOWN];
	const char *s = plural(lines->all);
	struct text out = {};

	if (result->coverage.missing && unknown)
		text_addf(&out, "%s the coverage is missing", but);
	else if (lines->never_ran)
		text_addf(&out, "%s %zu of %zu changed line%s never ran", but, lines->never_ran,
			  lines->all, s);
	else if (unknown)
		text_addf(&out, "%s %zu of %zu changed line%s could not be measured", but, unknown,
			  lines->all, s);
	else if (lines->one_way)
		text_addf(&out, "%s %zu changed condition%s went only one way", but, lines->one_way,
			  plural(lines->one_way));
	else if (lines->all)
		text_addf(&out, "and %zu of %zu changed line%s ran", lines->all, lines->all, s);
	else if (!result->coverage.missing && result->coverage.files.count)
		text_addf(&out, "%s no changed line is code that can run", but);
	if (lines->never_ran && unknown && !result->coverage.missing)
		text_addf(&out, " and %zu could not be measured", unknown);
	return text_steal(&out);
}

void series_result_fold(const struct series_result *result, struct outcome *outcome)
{
	const struct line_tally lines = coverage_tally(&result->coverage);
	auto_free char *files = NULL, *remark = NULL;

	outcome_fold(outcome);
	files = judge_files(result, &outcome->verdict);
	if (!outcome->verdict.status)
		judge_coverage(result, &lines, &outcome->verdict);
	remark = remark_on(result, &lines, outcome->verdict.status ? "and" : "but");
	if (files || *remark)
		outcome->remark =
			xasprintf("%s%s%s", files ?: "", files && *remark ? ", " : "", remark);
}
