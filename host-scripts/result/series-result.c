// SPDX-License-Identifier: MIT
/* Tells what the patches broke from what the base had broken already. */
#include "result/series-result.h"

#include "common/text.h"
#include "result/checks.h"

/* A check that the base could not do is one that the patches have made possible. */
static bool has_its_say(const struct check_result *check)
{
	return check && (check->verdict.status == STATUS_PASS ||
			 (check->verdict.status == STATUS_SKIP && !check_was_not_reached(check)));
}

enum change_in_check series_compare_check(const struct series_arch *arch,
					  const struct check_result *check)
{
	const struct check_result *base =
		list_find(&arch->steps.items[0]->result.checks, check->name);
	enum status before = base ? base->verdict.status : STATUS_ERROR;
	enum status after = check->verdict.status;

	if (after == STATUS_FAIL && before == STATUS_FAIL)
		return CHECK_FAILS_IN_BOTH;
	if (after == STATUS_FAIL)
		return has_its_say(base) ? CHECK_BROKEN : CHECK_FAILS_ALONE;
	if (after == STATUS_PASS)
		return before == STATUS_FAIL ? CHECK_FIXED : CHECK_AS_BEFORE;
	return has_its_say(check) && has_its_say(base) && before == STATUS_SKIP ? CHECK_AS_BEFORE :
										  CHECK_UNPROVED;
}

char *series_list_checks(const struct series_arch *arch, const struct series_step *step,
			 enum change_in_check change)
{
	struct text names = {};

	list_for_each(check, &step->result.checks)
		if (series_compare_check(arch, check) == change)
			text_addf(&names, "%s%s", names.length ? ", " : "", check->name);
	return text_steal(&names);
}

bool series_step_fails(const struct series_arch *arch, const struct series_step *step)
{
	auto_free char *broken = series_list_checks(arch, step, CHECK_BROKEN);

	return step->compile_error || *broken;
}

bool series_changes_nothing(const struct series_arch *arch)
{
	return arch->steps.count > 1 &&
	       results_share_kernel(&arch->steps.items[0]->result, &series_tip(arch)->result);
}

enum reach series_reach(const struct series_arch *arch, const char *function, const char **why)
{
	const struct result *tip = &series_tip(arch)->result;
	auto_free char *metric = xasprintf("probe.%s", function);
	const struct named_number *hits = list_find(&tip->probes, function);
	const struct named_text *cause =
		list_find(&arch->unprobed, function) ?: list_find(&tip->unmeasured, metric);

	if (hits && hits->number.known)
		return hits->number.value ? REACHED : NEVER_REACHED;
	*why = cause ? cause->text : "the checks did not run to their end";
	return NOT_PROBED;
}

void series_drop_last_step(struct series_arch *arch)
{
	struct series_step *step = arch->steps.items[arch->steps.count - 1];

	free(step->kernel);
	free(step->compile_error);
	result_free(&step->result);
	list_remove(&arch->steps, arch->steps.count - 1);
}

void series_result_free(struct series_result *result)
{
	list_for_each(arch, &result->arches) {
		while (arch->steps.count)
			series_drop_last_step(arch);
		list_for_each(cause, &arch->unprobed) {
			free(cause->name);
			free(cause->text);
		}
		list_free(&arch->steps);
		list_free(&arch->unprobed);
		strv_free(&arch->unmet);
		free(arch->cost);
	}
	list_free(&result->arches);
	strv_free(&result->titles);
	strv_free(&result->functions);
	free(result->command);
	free(result->root);
}
