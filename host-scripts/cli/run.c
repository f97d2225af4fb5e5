// SPDX-License-Identifier: MIT
#include "run/run.h"

#include <sys/stat.h>

#include "analysis/summary.h"
#include "cli/command.h"
#include "host/facts.h"
#include "host/host.h"
#include "plan/describe.h"
#include "plan/lab.h"
#include "support/interrupt.h"

struct job {
	struct input input;
	struct facts facts;
	struct plan plan;
	struct record record;
};

static int make_plan(struct job *job, struct error *err)
{
	const struct input *input = &job->input;

	if (!input->native)
		return plan_make_for_lab(&job->plan, &input->scenario, input->arch, &job->facts,
					 err);
	return facts_read(&job->facts, err) ?:
		       plan_make(&job->plan, &input->scenario, &job->facts, err);
}

/* The images' names depend on their contents, which may need a download. */
static int print_plan(struct job *job, struct error *err)
{
	auto_free char *lab = NULL, *plan = NULL;

	if (make_plan(job, err))
		return -1;
	if (!job->input.native)
		lab = plan_describe_lab(&job->plan, job->input.lab_kernel,
					(struct boot_files){ "LAB_KERNEL", "LAB_IMAGE" });
	plan = plan_describe(&job->plan, (struct boot_files){ "GUEST_KERNEL", "GUEST_IMAGE" });
	printf("%s%s", lab ?: "", plan);
	return STATUS_PASS;
}

static bool same_file(int a, int b)
{
	struct stat first, second;

	return !fstat(a, &first) && !fstat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

static void print_result(const struct record *record)
{
	auto_free char *summary = summary_text(&record->result),
		       *verdict = summary_verdict(&record->result);
	bool together = same_file(STDOUT_FILENO, STDERR_FILENO);

	/* Whoever sends the results to a file still has to see what went wrong. */
	if (record->result.verdict != STATUS_PASS && !together)
		fprintf(stderr, "kvmpress: %s", verdict);
	printf("%s%s", together ? "\n" : "", summary);
	if (record->folder.dir >= 0)
		printf("result: %s\n", record->folder.path);
}

static int finish(struct record *record)
{
	struct result *result = &record->result;
	struct error err;

	progress_end(&record->progress);
	/* Inside the lab it is always SIGINT, whichever signal the user sent. */
	if (interrupt_signal() && !record_is_relayed(record))
		result_judge(result, STATUS_INTERRUPTED, "the launcher got SIG%s",
			     sigabbrev_np(interrupt_signal()));
	if (result->verdict == STATUS_PASS && folder_check(&record->folder, &err))
		result_judge_error(result, &err);
	if (record_save(record, true, &err))
		result_judge_error(result, &err);
	if (!record_is_relayed(record))
		print_result(record);
	return result->verdict;
}

static int carry_out(struct job *job, struct error *err)
{
	struct record *record = &job->record;
	bool native = job->input.native;

	interrupt_catch();
	/* First, because what a killed run left would count among the facts. */
	if (native && !geteuid() && host_recover(&record->progress, err))
		return -1;
	if (make_plan(job, err))
		return -1;
	record_plan(record, &job->plan);
	if (native ? run_native(record, &job->plan, err) :
		     run_in_lab(record, &job->plan, job->input.lab_kernel, err)) {
		progress_end(&record->progress);
		if (err->status == STATUS_USAGE)
			return -1;
		result_judge_error(&record->result, err);
	}
	return finish(record);
}

static int run(const struct arguments *arguments, struct error *err)
{
	auto_free struct job *job = xcalloc(1, sizeof(*job));
	int code = record_init(&job->record, arguments->output, arguments->label, err) ?:
			   input_load(&job->input, arguments, err);

	if (!code)
		code = arguments->given & OPTION_DRY_RUN ? print_plan(job, err) :
							   carry_out(job, err);
	record_free(&job->record);
	plan_free(&job->plan);
	scenario_free(&job->input.scenario);
	return code;
}

const struct command run_command = {
	.name = "run",
	.summary = "Run a scenario and judge it",
	.example = "kvmpress run smoke --kernel ~/linux --set pressure.overcommit=3",
	.options = OPTION_SCENARIO | OPTIONS_WHERE | OPTION_SET | OPTION_LABEL | OPTION_OUTPUT |
		   OPTION_DRY_RUN,
	.run = run,
};
