// SPDX-License-Identifier: MIT
/* Judges the runs that a comparison left out, and decides which side a failure counts against. */
#include "analysis/sides.h"

#include "campaign/resume.h"

static bool has_failed(const struct stored_run *run)
{
	return run->result.verdict.status == STATUS_FAIL && !resume_has_repeated(run->path);
}

static bool is_of_base(const struct comparison *comparison, const struct stored_run *run)
{
	auto_free char *label = make_one_line(xstrdup(run->label));

	return streq(label, comparison->base ?: "");
}

/* As when a key is varied. Whichever side fails then, that kernel is to blame. */
static bool has_one_kernel(const struct samples *samples)
{
	const struct result *first = NULL;

	list_for_each(run, &samples->runs) {
		if (resume_has_repeated(run->path))
			continue;
		first = first ?: &run->result;
		if (!results_share_kernel(first, &run->result))
			return false;
	}
	return true;
}

/* The points of the sweep at which the base's own kernel failed, so that no other is to blame. */
static void list_excused(const struct comparison *comparison, struct strv *sweeps)
{
	if (has_one_kernel(comparison->samples))
		return;
	list_for_each(run, &comparison->samples->runs)
		if (has_failed(run) && is_of_base(comparison, run) &&
		    !strv_contains(sweeps, run->sweep))
			strv_add(sweeps, run->sweep);
}

/* A side that is judged by its survivors alone would look better than it is. */
static void judge_run(const struct comparison *comparison, const struct stored_run *run,
		      const struct strv *excused, struct verdict *verdict)
{
	auto_free char *reason = verdict_headline(&run->result.verdict);
	enum status status = run->result.verdict.status;

	if (status == STATUS_PASS || status == STATUS_SKIP || resume_has_repeated(run->path))
		return;
	if (status != STATUS_FAIL)
		verdict_add(verdict, STATUS_INVALID, "%s proves nothing (%s): %s", run->path,
			    verdict_name(status), reason);
	else if (!strv_contains(excused, run->sweep))
		verdict_add(verdict, STATUS_FAIL, "%s failed: %s", run->path, reason);
	else
		verdict_add(verdict, STATUS_INVALID,
			    "%s, so no change can be blamed: %s failed: %s",
			    is_of_base(comparison, run) ? "the base fails" : "the base fails too",
			    run->path, reason);
}

static struct outcome *side_of(struct outcome *whole, const char *label)
{
	auto_free char *name = make_one_line(xstrdup(label));
	struct outcome *side =
		list_find(&whole->parts, name) ?: outcome_add(whole, PART_SIDE, name);

	side->names_itself = true;
	return side;
}

void sides_judge(const struct comparison *comparison, struct outcome *outcome)
{
	bool strict = comparison->options.own_runs || comparison->options.gate >= 0;
	const struct samples *samples = comparison->samples;
	auto_strv struct strv excused = {};

	list_excused(comparison, &excused);
	list_for_each(label, &comparison->labels)
		outcome_add(outcome, PART_SIDE, label->name)->names_itself = true;
	if (strict && comparison->base)
		side_of(outcome, comparison->base);
	list_for_each(run, &samples->runs) {
		struct outcome *part =
			outcome_add(side_of(outcome, run->label), PART_RUN, run->path);

		part->names_itself = true;
		part->left_out = !run->owner;
		outcome->seconds.value += run->result.seconds.value;
		if (strict)
			judge_run(comparison, run, &excused, &part->verdict);
	}
	for (size_t i = comparison->labels.count; strict && i < outcome->parts.count; i++) {
		struct outcome *lost = outcome->parts.items[i];

		outcome_fold(lost);
		verdict_add(&lost->verdict, STATUS_INVALID, "no run of %s counts", lost->name);
	}
}
