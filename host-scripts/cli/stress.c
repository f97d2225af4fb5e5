// SPDX-License-Identifier: MIT
#include "run/stress/stress.h"

#include "analysis/ktap.h"
#include "cli/job.h"
#include "result/checks.h"

static void print_ended_checks(void *ktap, const struct result *result)
{
	auto_free char *lines = ktap_next(ktap, result);

	fputs(lines, stdout);
	fflush(stdout);
}

static int carry_out(struct job *job, const struct stress_task *stress, struct error *err)
{
	struct record *record = &job->record;
	auto_free char *end = NULL;
	struct ktap ktap = {};

	checks_list(&record->result, &stress->names);
	record->on_save = record_is_relayed(record) ? NULL : print_ended_checks;
	record->context = &ktap;
	if (job_carry_out(job, &stress->task, err))
		return -1;
	checks_close(&record->result);
	if (job_finish(job)) {
		end = ktap_end(&record->result,
			       record->folder.dir >= 0 ? record->folder.path : NULL);
		fputs(end, stdout);
	}
	return record->result.verdict;
}

static int print_plan(struct job *job, const struct stress_task *stress, struct error *err)
{
	if (job_print_plan(job, err))
		return -1;
	for (size_t i = 0; i < stress->names.count; i++)
		printf("%-12s%s\n", "check", stress->names.items[i]);
	return STATUS_PASS;
}

static int stress(const struct arguments *arguments, struct error *err)
{
	const struct built_in scenario = { "stress", stress_scenario };
	auto_free struct job *job = xcalloc(1, sizeof(*job));
	struct stress_task task = {};
	int code = -1;

	if (!job_init(job, arguments, &scenario, err) &&
	    !stress_check_overrides(&job->input.scenario, err) &&
	    !stress_task_init(&task, &arguments->only, arguments->duration, err)) {
		if (arguments->given & OPTION_FIT)
			progress_note(&job->record.progress,
				      "--fit changes nothing: the checks fit any machine");
		code = (arguments->given & OPTION_DRY_RUN ? print_plan : carry_out)(job, &task,
										    err);
	}
	stress_task_free(&task);
	job_free(job);
	return code;
}

const struct command stress_command = {
	.name = "stress",
	.summary = "Check that the host ages a guest's pages rightly and safely, as KTAP",
	.example = "kvmpress stress --kernel ~/linux --set probe.require=kvm_age_gfn",
	.options = OPTIONS_WHERE | OPTION_SET | OPTION_LABEL | OPTION_OUTPUT | OPTION_DRY_RUN |
		   OPTION_FIT | OPTION_DURATION | OPTION_IMAGE | OPTION_ONLY | OPTIONS_FOR_CI,
	.run = stress,
};
