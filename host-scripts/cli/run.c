// SPDX-License-Identifier: MIT
#include "analysis/summary.h"
#include "cli/job.h"
#include "plan/variants.h"

static int carry_out(struct job *job, struct error *err)
{
	const struct record *record = &job->record;
	auto_free char *summary = NULL;

	if (job_carry_out(job, &phases_task, err))
		return -1;
	if (job_finish(job)) {
		summary = summary_text(&record->result);
		fputs(summary, stdout);
		if (record->folder.dir >= 0)
			printf("result: %s\n", record->folder.path);
	}
	return record->result.verdict;
}

static int run(const struct arguments *arguments, struct error *err)
{
	auto_free struct job *job = xcalloc(1, sizeof(*job));
	auto_strv struct strv variants = {};
	int code = job_init(job, arguments, NULL, err);

	if (!code)
		variants_list(&job->input.scenario, &variants);
	if (variants.count)
		code = variants_run(arguments, &variants, err);
	else if (!code)
		code = (arguments->given & OPTION_DRY_RUN ? job_print_plan : carry_out)(job, err);
	job_free(job);
	return code;
}

const struct command run_command = {
	.name = "run",
	.summary = "Run a scenario and judge it",
	.example = "kvmpress run smoke --kernel ~/linux --set pressure.overcommit=3",
	.options = OPTION_SCENARIO | OPTIONS_WHERE | OPTION_SET | OPTION_LABEL | OPTION_OUTPUT |
		   OPTION_DRY_RUN | OPTION_FIT | OPTION_DURATION | OPTION_IMAGE | OPTION_SWEEP |
		   OPTIONS_FOR_CI,
	.run = run,
};
