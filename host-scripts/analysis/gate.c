// SPDX-License-Identifier: MIT
/* Fails a comparison that shows a regression, and calls one invalid that could not show any. */
#include "analysis/gate.h"

#include "analysis/finding.h"
#include "analysis/gate-contrast.h"
#include "analysis/sides.h"

/* Returns whether the gate applies to it. */
static bool add_contrast(const struct comparison *comparison, const struct contrast *contrast,
			 struct outcome *whole)
{
	auto_free char *name =
		xasprintf("%s: %s", contrast->row->subject, contrast->side->label->name);
	struct outcome *part = outcome_add(whole, PART_METRIC, name);
	double gate = comparison->options.gate;
	enum status status = gate < 0 ? STATUS_PASS : gate_contrast(contrast, gate);

	part->details = show_finding(comparison, contrast);
	part->names_itself = true;
	if (status == STATUS_INVALID)
		verdict_add(&part->verdict, status,
			    "a regression of %g%% could not have been seen: %s", gate,
			    part->details);
	else if (status)
		verdict_add(&part->verdict, status, "%s", part->details);
	return status != STATUS_SKIP;
}

static void judge_whole(const struct comparison *comparison, bool applies, struct verdict *verdict)
{
	if (comparison->labels.count < 2)
		verdict_add(
			verdict, STATUS_INVALID,
			"a comparison needs runs that count under two labels, and there are %zu\n  name them with run --label, or give the inputs as LABEL=PATH",
			comparison->labels.count);
	else if (comparison->options.gate >= 0 && !applies)
		verdict_add(
			verdict, STATUS_INVALID,
			"no regression could have been seen: no judged metric has a direction, and emulated times are never judged");
}

/* Once the base has no run, the first label that is left would be taken for it. */
static bool has_its_base(const struct comparison *comparison)
{
	return comparison->options.gate < 0 ||
	       list_find(&comparison->samples->labels, comparison->base ?: "");
}

void gate_judge(const struct comparison *comparison, struct outcome *outcome)
{
	bool applies = false, has_base = has_its_base(comparison);

	outcome->name = outcome->name ?: xstrdup("compare");
	outcome->subject = xstrdup("comparison");
	sides_judge(comparison, outcome);
	list_for_each(contrast, &comparison->contrasts)
		if (has_base)
			applies |= add_contrast(comparison, contrast, outcome);
	outcome_fold(outcome);
	judge_whole(comparison, applies || outcome->verdict.status, &outcome->verdict);
}

int gate_judge_folder(struct comparison *comparison, const char *folder, const char *base_label,
		      double percent, struct outcome *outcome, struct error *err)
{
	const struct comparison_options options = { base_label, percent, .own_runs = true };
	auto_strv struct strv inputs = {};

	strv_add(&inputs, folder);
	if (comparison_load(comparison, &inputs, &options, err))
		return -1;
	gate_judge(comparison, outcome);
	return 0;
}

/* In these two, what cannot be loaded is left for the comparison proper to report. */
bool gate_has_failed_run(const char *folder, const char *base_label)
{
	auto_outcome struct outcome outcome = {};
	struct comparison comparison;
	struct error ignored;

	gate_judge_folder(&comparison, folder, base_label, -1, &outcome, &ignored);
	comparison_free(&comparison);
	return outcome.verdict.status == STATUS_FAIL;
}

bool gate_is_undecided(const char *folder, const char *base_label, double percent)
{
	auto_outcome struct outcome outcome = {};
	struct comparison comparison;
	struct error ignored;
	bool noisy = false;

	if (!gate_judge_folder(&comparison, folder, base_label, percent, &outcome, &ignored))
		list_for_each(contrast, &comparison.contrasts)
			noisy |= !isnan(contrast->side->p_adjusted) &&
				 gate_contrast(contrast, percent) == STATUS_INVALID;
	comparison_free(&comparison);
	list_for_each(part, &outcome.parts)
		noisy &= part->kind != PART_SIDE || !part->verdict.status;
	return noisy && outcome.verdict.status == STATUS_INVALID;
}
