// SPDX-License-Identifier: MIT
/* kvmpress stress. */
#include <stdio.h>

#include "check/checks-table.h"
#include "check/exact/list/list-text.h"
#include "check/stress.h"
#include "cli/launch.h"
#include "cli/stress-coverage.h"
#include "common/file.h"
#include "common/user-text.h"

/* The lab gets the list as we write it, and so nothing that we have not understood. */
static char *read_steps(const char *path, struct error *err)
{
	auto_steps struct step_list list = {};
	auto_text struct text text = {};
	char *steps = NULL;

	if (file_load(AT_FDCWD, path, MAX_LIST_SIZE, &text)) {
		error_sys_as(err, STATUS_USAGE, "--replay: cannot read %s", path);
		error_fix(err, "give a file of up to 1M, such as sequences.steps in a result");
		return NULL;
	}
	if (!user_text_decode(&text)) {
		error_usage(err, "--replay: %s is not plain text", path);
		error_fix(err, "if it is UTF-16, save it as UTF-8");
		return NULL;
	}
	user_text_tidy(&text);
	if (!step_list_parse(&list, text_str(&text), err))
		steps = step_list_format(&list);
	if (steps && strlen(steps) < MAX_LIST_SIZE)
		return steps;
	if (steps)
		error_usage(err, "with their comments, its steps take more than 1M");
	error_wrap(err, "%s", path);
	free(steps);
	return NULL;
}

static int stress(struct arguments *arguments, struct error *err)
{
	auto_free char *list = arguments->list ? checks_describe() : NULL;
	auto_free char *steps = NULL;

	if (list) {
		fputs(list, stdout);
		return STATUS_PASS;
	}
	if (arguments->spec.replay && !(steps = read_steps(arguments->spec.replay, err)))
		return -1;
	arguments->spec.steps = steps;
	arguments->spec.task = &stress_task;
	return arguments->covered.count ? stress_with_coverage(arguments, err) :
					  launch(arguments, true, err);
}

const struct command stress_command = {
	.name = "stress",
	.summary = "Check that the host ages a guest's pages correctly and safely, as KTAP",
	.example = "kvmpress stress --kernel ~/linux --set probe.require=kvm_age_gfn",
	.flags = FLAGS_WHERE FLAGS_CI FLAGS_DEBUG
	"kernel label output dry-run duration image only tier seed replay fail-if-skipped fail-if-mendable list matrix coverage",
	.run = stress,
};
