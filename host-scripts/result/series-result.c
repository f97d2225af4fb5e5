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

enum change_in_check series_compare_check(const struct series_mode *mode,
					  const struct check_result *check)
{
	const struct check_result *base =
		list_find(&mode->steps.items[0]->result.checks, check->name);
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

char *series_list_checks(const struct series_mode *mode, const struct series_step *step,
			 enum change_in_check change)
{
	struct text names = {};

	list_for_each(check, &step->result.checks)
		if (series_compare_check(mode, check) == change)
			text_addf(&names, "%s%s", names.length ? ", " : "", check->name);
	return text_steal(&names);
}

bool series_step_fails(const struct series_mode *mode, const struct series_step *step)
{
	auto_free char *broken = series_list_checks(mode, step, CHECK_BROKEN);

	return step->compile_error || *broken;
}

bool series_changes_nothing(const struct series_mode *mode)
{
	return mode->steps.count > 1 &&
	       results_share_kernel(&mode->steps.items[0]->result, &series_tip(mode)->result);
}

void series_drop_last_step(struct series_mode *mode)
{
	struct series_step *step = mode->steps.items[mode->steps.count - 1];

	free(step->kernel);
	free(step->compile_error);
	result_free(&step->result);
	list_remove(&mode->steps, mode->steps.count - 1);
}

static void free_arch(struct series_arch *arch)
{
	list_for_each(mode, &arch->modes) {
		while (mode->steps.count)
			series_drop_last_step(mode);
		list_free(&mode->steps);
		free(mode->name);
	}
	list_free(&arch->modes);
	coverage_free(&arch->coverage);
	strv_free(&arch->unmet);
	free(arch->config);
	for (size_t i = 0; i < SERIES_COMPARISONS; i++)
		free(arch->compared[i]);
}

void series_result_free(struct series_result *result)
{
	list_for_each(arch, &result->arches)
		free_arch(arch);
	list_for_each(file, &result->files) {
		free(file->name);
		free(file->config);
		free(file->obstacle);
	}
	list_free(&result->arches);
	list_free(&result->files);
	coverage_free(&result->coverage);
	strv_free(&result->titles);
	strv_free(&result->warnings);
	free(result->diff);
	free(result->command);
	free(result->root);
}
