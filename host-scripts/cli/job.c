// SPDX-License-Identifier: MIT
#include "cli/job.h"

#include <sys/stat.h>

#include "analysis/report/ci.h"
#include "analysis/summary.h"
#include "common/file.h"
#include "host/facts.h"
#include "host/host.h"
#include "plan/describe.h"
#include "plan/fit.h"
#include "plan/lab.h"
#include "plan/published.h"
#include "plan/variants.h"
#include "support/interrupt.h"

int job_init(struct job *job, const struct arguments *arguments, const struct built_in *built_in,
	     struct error *err)
{
	job->arguments = arguments;
	if (record_init(&job->record, arguments->output, strv_first(&arguments->labels), err))
		return -1;
	json_set_text(job->record.result.json, "sweep", strv_first(&arguments->sweeps));
	if (input_load(&job->input, arguments, built_in, err))
		return -1;
	if (!job->record.label && variant_chosen(&job->input.scenario))
		job->record.label = job->input.scenario.variant;
	json_set_text(job->record.result.json, "label", job->record.label);
	return 0;
}

void job_free(struct job *job)
{
	record_free(&job->record);
	plan_free(&job->plan);
	input_free(&job->input);
}

int job_plan(struct job *job, struct error *err)
{
	struct scenario *scenario = &job->input.scenario;
	const struct arch *arch = job->input.order.arch;
	bool native = job->input.native;

	if ((native ? facts_read(&job->facts, err) : lab_facts(&job->facts, scenario, arch, err)) ||
	    (scenario_is_fitted(scenario) && scenario_fit(scenario, &job->facts, err)))
		return -1;
	return native ? plan_make(&job->plan, scenario, &job->facts, err) :
			plan_make_for_lab(&job->plan, scenario, arch, &job->facts, err);
}

/* At its full size, a published experiment makes sense only on a machine like its own. */
static char *plan_as_published(struct job *job, struct error *err)
{
	auto_free char *mismatch = NULL;

	mismatch =
		facts_read(&job->facts, err) ? xstrdup(err->text) : published_mismatch(&job->facts);
	if (mismatch)
		published_facts(&job->facts);
	if (plan_make(&job->plan, &job->input.scenario, &job->facts, err))
		return NULL;
	return mismatch ? plan_describe_facts("the published host's, as stored, for --native",
					      mismatch) :
			  plan_describe_facts("this machine's, for --native",
					      "it matches the published host");
}

/* The images' names depend on their contents, which may need a download. */
static char *plan_as_asked(struct job *job, struct error *err)
{
	if (job_plan(job, err))
		return NULL;
	if (job->input.native)
		return plan_describe_facts("this machine's", NULL);
	return plan_describe_lab(&job->plan, job->input.order.lab_kernel,
				 (struct boot_files){ "LAB_KERNEL", "LAB_IMAGE" });
}

int job_print_plan(struct job *job, struct error *err)
{
	const struct scenario *scenario = &job->input.scenario;
	bool full_size = scenario_is_published(scenario) && !scenario_is_fitted(scenario);
	auto_free char *where = (full_size ? plan_as_published : plan_as_asked)(job, err),
		       *plan = NULL;

	if (!where)
		return -1;
	plan = plan_describe(&job->plan, (struct boot_files){ "GUEST_KERNEL", "GUEST_IMAGE" });
	printf("%s%s", where, plan);
	return STATUS_PASS;
}

static bool stdout_is_stderr(void)
{
	struct stat out, errors;

	return !fstat(STDOUT_FILENO, &out) && !fstat(STDERR_FILENO, &errors) &&
	       same_file(&out, &errors);
}

int job_carry_out(struct job *job, const struct task *task, struct error *err)
{
	struct record *record = &job->record;
	bool native = job->input.native;

	interrupt_catch();
	/* First, because what a killed run left would count among the facts. */
	if (native && !geteuid() && host_recover(&record->progress, err))
		return -1;
	if (job_plan(job, err))
		return -1;
	record_plan(record, &job->plan);
	if ((native ? run_native : run_in_lab)(record, &job->plan, &job->input.order, task, err)) {
		progress_end(&record->progress);
		if (err->status == STATUS_USAGE)
			return -1;
		result_judge_error(&record->result, err);
	}
	progress_end(&record->progress);
	/* Inside the lab it is always SIGINT, whichever signal the user sent. */
	if (interrupt_signal() && !record_is_relayed(record))
		result_judge(&record->result, STATUS_INTERRUPTED, "the launcher got SIG%s",
			     sigabbrev_np(interrupt_signal()));
	return 0;
}

int job_write_for_ci(const struct arguments *arguments, const struct result *result,
		     struct error *err)
{
	if (arguments->junit && output_write(arguments->junit, junit_of_result(result), err))
		return -1;
	return arguments->markdown ?
		       output_write(arguments->markdown, markdown_of_result(result), err) :
		       0;
}

bool job_finish(struct job *job)
{
	struct record *record = &job->record;
	struct result *result = &record->result;
	auto_free char *verdict = NULL;
	struct error err;

	if (result->verdict == STATUS_PASS && folder_check(&record->folder, &err))
		result_judge_error(result, &err);
	if (record_save(record, true, &err))
		result_judge_error(result, &err);
	if (record_is_relayed(record))
		return false;
	if (job_write_for_ci(job->arguments, result, &err))
		result_judge_error(result, &err);
	verdict = summary_verdict(result);
	/* Whoever sends the results to a file still has to see what went wrong. */
	if (stdout_is_stderr())
		fputs("\n", stderr);
	else if (result->verdict != STATUS_PASS)
		fprintf(stderr, "kvmpress: %s", verdict);
	return true;
}
