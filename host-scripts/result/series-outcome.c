// SPDX-License-Identifier: MIT
/* The verdict on a patch series: each step's checks, beside those of the base. */
#include "result/series-outcome.h"

#include "common/text.h"
#include "result/checks.h"

/* What one step is judged by. */
struct judging {
	const struct series_result *result;
	const struct series_arch *arch;
	const struct series_step *step;
	struct outcome *outcome;
};

static void blame(const struct judging *it, const struct series_step *before)
{
	const struct series_step *step = it->step;
	auto_free char *broken = series_list_checks(it->arch, step, CHECK_BROKEN);
	auto_free char *what =
		step->compile_error ? xstrdup("does not compile") : xasprintf("fails %s", broken);

	if (before->number + 1 == step->number)
		verdict_add(&it->outcome->verdict, STATUS_FAIL,
			    "On %s, patch %zu/%zu (\"%s\") is the first that %s.", it->arch->name,
			    step->number, it->result->titles.count, step->title, what);
	else
		verdict_add(&it->outcome->verdict, STATUS_FAIL,
			    "On %s, the series %s, unlike its base. --each finds the patch.",
			    it->arch->name, what);
}

/* Beside the base. A failure of the base's that a later patch may mend is not judged. */
static void add_check(const struct judging *it, const struct check_result *check)
{
	enum change_in_check change = series_compare_check(it->arch, check);
	bool is_tip = it->step == series_tip(it->arch);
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
		if (!series_step_fails(it->arch, it->step))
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
			    it->arch->name);
}

static void explain_doubts(const struct judging *it)
{
	auto_free char *old = series_list_checks(it->arch, it->step, CHECK_FAILS_IN_BOTH);
	auto_free char *alone = series_list_checks(it->arch, it->step, CHECK_FAILS_ALONE);
	struct verdict *verdict = &it->outcome->verdict;

	if (*old && it->step == series_tip(it->arch))
		verdict_add(
			verdict, STATUS_INVALID,
			"On %s, the base fails %s too, which could hide a fault of the patches.",
			it->arch->name, old);
	if (*alone)
		verdict_add(
			verdict, STATUS_INVALID,
			"On %s, after patch %zu, this fails: %s. The base gave no verdict on it, so the patches cannot be blamed.",
			it->arch->name, it->step->number, alone);
}

/* An error stays one, so that the same command does that run again. */
static void explain_gaps(const struct judging *it)
{
	auto_free char *when = it->step->number ? xasprintf("after patch %zu", it->step->number) :
						  xstrdup("with the base");
	auto_text struct text names = {};
	enum status status = STATUS_INVALID;

	list_for_each(check, &it->step->result.checks) {
		if (series_compare_check(it->arch, check) != CHECK_UNPROVED ||
		    (!it->step->number && check->verdict.status == STATUS_SKIP))
			continue;
		text_addf(&names, "%s%s", names.length ? ", " : "", check->name);
		status = check->verdict.status == STATUS_ERROR ? STATUS_ERROR : status;
	}
	if (names.length)
		verdict_add(&it->outcome->verdict, status, "On %s, %s, this proves nothing: %s",
			    it->arch->name, when, names.data);
}

/* Whatever differs between two boots of one kernel, the patches did not cause it. */
static void judge_unchanged(const struct judging *it)
{
	bool healthy = !it->arch->steps.items[0]->result.verdict.status &&
		       !it->step->result.verdict.status;

	verdict_add(&it->outcome->verdict, healthy ? STATUS_SKIP : STATUS_INVALID,
		    "On %s, the patches change nothing in the kernel%s.", it->arch->name,
		    healthy ? "" : ", which does not pass");
}

/* Only the first step that fails is explained. */
static void judge_step(const struct judging *it, const struct series_step *before, bool *blamed)
{
	bool fails = series_step_fails(it->arch, it->step);

	if (it->step == series_tip(it->arch) && series_changes_nothing(it->arch)) {
		judge_unchanged(it);
		return;
	}
	list_for_each(check, &it->step->result.checks)
		add_check(it, check);
	if (fails && !*blamed)
		blame(it, before);
	else if (fails)
		it->outcome->verdict.status = STATUS_FAIL;
	*blamed |= fails;
	explain_doubts(it);
	if (fails)
		return;
	explain_gaps(it);
	if (it->step == series_tip(it->arch))
		require_most_checks(it);
}

static struct outcome *add_step(struct outcome *whole, const struct series_step *step)
{
	auto_free char *name = xasprintf("%s, patch %zu", whole->name, step->number);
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
	struct series_step *const *steps = arch->steps.items;
	bool blamed = false;

	outcome->names_itself = true;
	if (arch->steps.count)
		explain_gaps(&(struct judging){ result, arch, steps[0], outcome });
	for (size_t i = 1; i < arch->steps.count; i++)
		judge_step(&(struct judging){ result, arch, steps[i], add_step(outcome, steps[i]) },
			   steps[i - 1], &blamed);
}

/* Whether it is known that no run came near any of them. */
static bool reaches_nothing(const struct series_result *result)
{
	list_for_each(arch, &result->arches) {
		strv_for_each(function, &result->functions) {
			const char *why = "";
			enum reach reach =
				arch->steps.count ? series_reach(arch, function, &why) : NOT_PROBED;

			if (reach == REACHED || (reach == NOT_PROBED && !streq(why, NO_CODE)))
				return false;
		}
	}
	return result->functions.count;
}

void series_result_outcome(const struct series_result *result, struct outcome *outcome)
{
	bool changes = false;

	*outcome = (struct outcome){ xstrdup(""), xstrdup("series") };
	list_for_each(arch, &result->arches) {
		judge_arch(result, arch, outcome_add(outcome, PART_ARCH, arch->name));
		changes |= !series_changes_nothing(arch);
	}
	if (!changes)
		verdict_add(
			&outcome->verdict, STATUS_INVALID,
			"The base and the patches build the same kernel, so the patches were not tested.");
}

void series_result_fold(const struct series_result *result, struct outcome *outcome)
{
	outcome_fold(outcome);
	if (!outcome->verdict.status && reaches_nothing(result))
		verdict_add(
			&outcome->verdict, STATUS_INVALID,
			"The checks reached none of the changed functions, so they say nothing about them.");
}
