// SPDX-License-Identifier: MIT
/* Tells what the patches broke from what the base had broken already. */
#include "result/patch-result.h"

#include "common/text.h"

static const struct patch_step *tip_of(const struct patch_arch *arch)
{
	return arch->steps.items[arch->steps.count - 1];
}

enum change_in_check patch_compare_check(const struct patch_arch *arch,
					 const struct check_result *check)
{
	const struct check_result *base =
		list_find(&arch->steps.items[0]->result.checks, check->name);
	enum status before = base ? base->verdict.status : STATUS_ERROR;
	enum status after = check->verdict.status;

	if (after == STATUS_FAIL)
		return before == STATUS_FAIL ? CHECK_FAILS_IN_BOTH : CHECK_BROKEN;
	if (after == STATUS_PASS)
		return before == STATUS_FAIL ? CHECK_FIXED : CHECK_AS_BEFORE;
	return after == STATUS_SKIP && before == STATUS_SKIP ? CHECK_AS_BEFORE : CHECK_UNPROVED;
}

/* Returns the names of the checks that have changed so, which may be none. */
static char *list_checks(const struct patch_arch *arch, const struct patch_step *step,
			 enum change_in_check change)
{
	struct text names = {};

	list_for_each(check, &step->result.checks)
		if (patch_compare_check(arch, check) == change)
			text_addf(&names, "%s%s", names.length ? ", " : "", check->name);
	return text_steal(&names);
}

bool patch_step_fails(const struct patch_arch *arch, const struct patch_step *step)
{
	auto_free char *broken = list_checks(arch, step, CHECK_BROKEN);

	return step->compile_error || *broken;
}

enum reach patch_reach(const struct patch_arch *arch, const char *function, const char **why)
{
	const struct result *tip = &tip_of(arch)->result;
	auto_free char *metric = xasprintf("probe.%s", function);
	const struct named_number *hits = list_find(&tip->probes, function);
	const struct named_text *cause =
		list_find(&arch->unprobed, function) ?: list_find(&tip->unmeasured, metric);

	if (hits && hits->number.known)
		return hits->number.value ? REACHED : NEVER_REACHED;
	*why = cause ? cause->text : "the checks did not run to their end";
	return NOT_PROBED;
}

static void blame(struct patch_result *result, const struct patch_arch *arch, size_t index)
{
	const struct patch_step *step = arch->steps.items[index];
	auto_free char *broken = list_checks(arch, step, CHECK_BROKEN);
	auto_free char *what =
		step->compile_error ? xstrdup("does not compile") : xasprintf("fails %s", broken);

	if (arch->steps.items[index - 1]->number + 1 == step->number)
		verdict_add(&result->verdict, STATUS_FAIL,
			    "On %s, patch %zu/%zu (\"%s\") is the first that %s.", arch->name,
			    step->number, result->titles.count, step->title, what);
	else
		verdict_add(&result->verdict, STATUS_FAIL,
			    "On %s, the series %s, unlike its base. --each finds the patch.",
			    arch->name, what);
}

static void judge_arch(struct patch_result *result, const struct patch_arch *arch)
{
	auto_free char *old = list_checks(arch, tip_of(arch), CHECK_FAILS_IN_BOTH);
	size_t first = 1;

	while (first < arch->steps.count && !patch_step_fails(arch, arch->steps.items[first]))
		first++;
	if (first < arch->steps.count)
		blame(result, arch, first);
	if (*old)
		verdict_add(
			&result->verdict, STATUS_INVALID,
			"On %s, the base fails %s too, which could hide a fault of the patches.",
			arch->name, old);
	for (size_t i = 1; i < first; i++) {
		const struct patch_step *step = arch->steps.items[i];
		auto_free char *unproved = list_checks(arch, step, CHECK_UNPROVED);
		auto_free char *reason = verdict_headline(&step->result.verdict);

		if (*unproved || step->result.verdict.status == STATUS_INVALID)
			verdict_add(&result->verdict, STATUS_INVALID,
				    "On %s, after patch %zu, this proves nothing: %s", arch->name,
				    step->number, *unproved ? unproved : reason);
	}
}

/* Whether it is known that no run came near any of them. */
static bool reaches_nothing(const struct patch_result *result)
{
	list_for_each(arch, &result->arches) {
		strv_for_each(function, &result->functions) {
			const char *why;
			enum reach reach = patch_reach(arch, function, &why);

			if (reach == REACHED || (reach == NOT_PROBED && !streq(why, NO_CODE)))
				return false;
		}
	}
	return result->functions.count;
}

void patch_result_judge(struct patch_result *result)
{
	list_for_each(arch, &result->arches)
		judge_arch(result, arch);
	if (!result->verdict.status && reaches_nothing(result))
		verdict_add(
			&result->verdict, STATUS_INVALID,
			"The checks reached none of the changed functions, so they say nothing about them.");
}

void patch_result_free(struct patch_result *result)
{
	list_for_each(arch, &result->arches) {
		list_for_each(step, &arch->steps) {
			free(step->kernel);
			free(step->compile_error);
			result_free(&step->result);
		}
		list_for_each(cause, &arch->unprobed)
			schema_free(&named_text_schema, cause);
		list_free(&arch->steps);
		list_free(&arch->unprobed);
		free(arch->cost);
	}
	list_free(&result->arches);
	strv_free(&result->titles);
	strv_free(&result->functions);
	verdict_free(&result->verdict);
	free(result->command);
}
