// SPDX-License-Identifier: MIT
/*
 * The check stores each list in the result before it runs it. So if a new lab that shrinks the list
 * crashes too, its result holds a smaller list that fails, and the next lab goes on from there.
 */
#include "check/exact/list/reboots.h"

#include "common/file.h"
#include "launch/execute.h"
#include "result/checks.h"
#include "support/interrupt.h"

#define MOST_BOOTS 60

enum news {
	SMALLER,   /* a smaller list has crashed the lab */
	FINAL,	   /* it has failed again, and no smaller one does */
	UNREPEATED /* it has not failed, or the lab did not get that far */
};

static enum news boot(const struct run_spec *spec, const char *path, char **steps)
{
	enum news news = UNREPEATED;
	const struct check_result *check;
	struct run_spec again = *spec;
	struct folder folder;
	struct error err;

	again.steps = *steps;
	again.shrink = true;
	again.only = (struct strv){};
	again.counters = again.duration = NULL;
	if (!folder_init(&folder, path, &err) && !run_into_folder(&again, &folder, &err) &&
	    (check = list_find(&folder.record.result.checks, SEQUENCES_CHECK)) &&
	    check->verdict.status == STATUS_FAIL && check->steps) {
		news = check->steps_are_final || streq(check->steps, *steps) ? FINAL : SMALLER;
		replace_string(steps, check->steps);
	}
	folder_free(&folder);
	remove_tree(path);
	return news;
}

void shrink_through_reboots(const struct run_spec *spec, struct folder *folder)
{
	struct result *result = &folder->record.result;
	struct check_result *check = list_find(&result->checks, SEQUENCES_CHECK);
	auto_free char *path = NULL, *before = NULL;
	enum news news = SMALLER;
	int boots = 0;

	if (spec->native || spec->gdb || spec->steps || !check || check_has_ended(check) ||
	    !check->steps || check->steps_are_final || result->verdict.own != STATUS_FAIL)
		return;
	path = xasprintf("%s/shrinking", folder->path);
	while (news == SMALLER && boots < MOST_BOOTS && !interrupt_signal()) {
		auto_free char *tried = xstrdup(check->steps);

		progress_note(
			&folder->record.progress,
			"booting the lab again to shrink the steps that crashed it (%d); Ctrl-C keeps those so far",
			++boots);
		news = boot(spec, path, &check->steps);
		/* The crash may have been the late effect of the list before. */
		if (news == UNREPEATED && before && !interrupt_signal())
			replace_string(&check->steps, before);
		replace_string(&before, tried);
	}
	check->steps_are_final = true;
	strv_addf(
		&check->notes, "%d more boot%s of the lab %s", boots, plural(boots),
		news == FINAL ?
			"shrank the steps, and repeated the failure" :
		news == UNREPEATED ?
			"ended with steps that did not fail again, so these may fail only now and then" :
			"shrank the steps in part");
}
