// SPDX-License-Identifier: MIT
/* How each check of kvmpress stress ends, also when the run breaks off. */
#include "result/checks.h"

#include "common/text.h"

#define MOST_STEPS_SHOWN 24

void checks_add(struct result *result, const char *name)
{
	list_get(&result->checks, name)->verdict.status = STATUS_PENDING;
}

size_t checks_to_run(const struct result *result)
{
	return result->checks.count - !!list_find(&result->checks, REQUIRE_CHECK);
}

void check_end(struct result *result, struct check_result *check, const struct verdict *findings)
{
	verdict_copy(&check->verdict, findings);
	verdict_fold(&result->verdict, check->name, findings);
}

void check_require_figures(const struct check_result *check, struct verdict *findings)
{
	if (findings->status == STATUS_PASS && !check->figures.count)
		verdict_add(findings, STATUS_SKIP, "this host can do none of its parts");
}

/* The first that has not ended was under way. A skip goes for all that are left. */
static void end_the_rest(struct result *result, enum status status, const char *cause)
{
	bool blamed = false;

	list_for_each(check, &result->checks) {
		if (!check_has_ended(check)) {
			bool its_own = !blamed || status == STATUS_SKIP;

			verdict_add(&check->verdict, its_own ? status : STATUS_SKIP, "%s",
				    its_own ? cause : NOT_REACHED);
			blamed = true;
		}
		blamed |= check->verdict.status == STATUS_INTERRUPTED;
	}
}

static void worsen(struct check_result *check, enum status status, const char *cause)
{
	if (check->verdict.status == STATUS_SKIP) {
		verdict_free(&check->verdict);
		check->verdict = (struct verdict){};
	}
	if (!strv_contains(&check->verdict.reasons, cause))
		verdict_add(&check->verdict, status, "%s", cause);
}

/* To have reached a function is nothing, if no check ran. */
static void fold_checks(struct verdict *all, const struct result *result)
{
	list_for_each(check, &result->checks)
		if (check->verdict.status || !streq(check->name, REQUIRE_CHECK))
			verdict_fold(all, check->name, &check->verdict);
	verdict_end_fold(all, "check");
}

static const char *own_reason(const struct verdict *verdict)
{
	const struct strv *reasons = &verdict->reasons;

	if (verdict->own)
		return reasons->items[verdict->own_reason];
	return reasons->count ? reasons->items[reasons->count - 1] : "the run gives no reason";
}

void checks_close(struct result *result)
{
	struct check_result *log = list_find(&result->checks, LOG_CHECK);
	struct verdict *run = &result->verdict;
	auto_verdict struct verdict all = {};

	if (!checks_to_run(result))
		return;
	end_the_rest(result, run->own ?: STATUS_ERROR,
		     run->own ? own_reason(run) : "it was never started");
	if (log && run->own == STATUS_FAIL)
		worsen(log, STATUS_FAIL, own_reason(run));
	fold_checks(&all, result);
	if (run->status == STATUS_PASS && all.status == STATUS_SKIP)
		verdict_add(run, STATUS_SKIP, "%s", strv_first(&all.reasons));
	else if (all.status != STATUS_SKIP && status_is_graver(all.status, run->status))
		verdict_fold(run, NULL, &all);
	else if (run->status != all.status && run->status != STATUS_SKIP)
		worsen(result->checks.items[checks_to_run(result) - 1], run->status,
		       own_reason(run));
}

bool check_was_not_reached(const struct check_result *check)
{
	return strv_contains(&check->verdict.reasons, NOT_REACHED);
}

static void refuse_skip(struct result *result, struct check_result *check, enum refused_skips which)
{
	auto_free char *why = verdict_headline(&check->verdict);

	if (which == REFUSE_MENDABLE && strstr(why, NOT_APPLICABLE))
		return;
	verdict_free(&check->verdict);
	check->verdict = (struct verdict){};
	if (which == REFUSE_MENDABLE)
		verdict_add(
			&check->verdict, STATUS_INVALID,
			"--fail-if-mendable: %s is skipped, as %s\n  mend that, or name the others with --only",
			check->name, why);
	else
		verdict_add(
			&check->verdict, STATUS_INVALID,
			"--fail-if-skipped: this host cannot do %s\n  %s\n  to accept that, name the others with --only",
			check->name, why);
	verdict_fold(&result->verdict, NULL, &check->verdict);
}

void checks_refuse_skips(struct result *result, enum refused_skips which)
{
	if (which == REFUSE_NONE)
		return;
	list_for_each(check, &result->checks)
		if (check->verdict.status == STATUS_SKIP && !check_was_not_reached(check))
			refuse_skip(result, check, which);
	if (result->verdict.status == STATUS_SKIP)
		result->verdict.status = STATUS_INVALID;
}

/* A script's list is too long to read. */
static void add_steps(struct text *out, const struct check_result *check)
{
	size_t lines = 0;

	for_each_line(line, check->steps)
		lines++;
	text_addf(out, "the steps are in %s" STEPS_SUFFIX " in the result, for --replay%s\n",
		  check->name, lines <= MOST_STEPS_SHOWN ? ":" : "");
	for_each_line(line, lines <= MOST_STEPS_SHOWN ? check->steps : "")
		text_addf(out, "| %.*s\n", (int)strcspn(line, "\n"), line);
}

static char *check_details(const struct check_result *check)
{
	struct text out = {};

	strv_for_each(note, &check->notes)
		text_addf(&out, "%s\n", note);
	list_for_each(evidence, &check->figures) {
		auto_free char *line = evidence_describe(evidence);

		/* What does not hold is among the reasons. */
		if (evidence_holds(evidence))
			text_addf(&out, "%s\n", line);
	}
	strv_for_each(reason, &check->verdict.reasons)
		text_addf(&out, "%s\n", reason);
	if (check->steps)
		add_steps(&out, check);
	return text_steal(&out);
}

char *checks_list_skipped(const struct result *result)
{
	struct text names = {};

	list_for_each(check, &result->checks)
		if (check->verdict.status == STATUS_SKIP)
			text_addf(&names, "%s%s", names.length ? ", " : "", check->name);
	return names.length ? text_steal(&names) : NULL;
}

size_t check_parts_left_out(const struct check_result *check)
{
	size_t count = 0;

	strv_for_each(note, &check->notes)
		count += check->verdict.status != STATUS_SKIP && skip_prefix(note, LEFT_OUT_NOTE);
	return count;
}

struct outcome *check_outcome(struct outcome *whole, const struct check_result *check)
{
	struct outcome *outcome = outcome_add(whole, PART_CHECK, check->name);

	verdict_copy(&outcome->verdict, &check->verdict);
	outcome->details = check_details(check);
	outcome->seconds = check->seconds;
	outcome->pieces_left_out = check_parts_left_out(check);
	return outcome;
}

void result_outcome(struct outcome *outcome, const struct result *result)
{
	outcome->name = outcome->name ?: xstrdup(result->label ?: "");
	replace_string(&outcome->subject, result->scenario.name);
	outcome->seconds = result->seconds;
	outcome->speaks_for_parts = true;
	verdict_copy(&outcome->verdict, &result->verdict);
	list_for_each(check, &result->checks)
		check_outcome(outcome, check);
	outcome_fold(outcome);
}
