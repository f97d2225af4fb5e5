// SPDX-License-Identifier: MIT
/* kvmpress ab. */
#include <errno.h>

#include "analysis/gate-plan.h"
#include "analysis/gate.h"
#include "campaign/ab-kexec.h"
#include "cli/cmd-compare.h"
#include "cli/launch.h"
#include "cli/output-files.h"
#include "host/kexec.h"
#include "image/bundle.h"
#include "support/interrupt.h"

static int print_commands(const struct schedule *schedule, const char *joint)
{
	auto_free char *text = schedule_commands(
		schedule, getenv(BUNDLE_VARIABLE) ? "kvmpress" : program_invocation_name, joint);

	fputs(text, stdout);
	return STATUS_PASS;
}

static int print_jobs(const struct arguments *arguments, const struct schedule *schedule,
		      struct error *err)
{
	if (arguments->junit || arguments->markdown || arguments->bisect || arguments->json ||
	    arguments->fail_if_worse || strv_contains(&arguments->line.given, "metric") ||
	    strv_contains(&arguments->line.given, "all"))
		return error_usage(
			err,
			"--print-jobs compares nothing; give the flags for that to kvmpress compare");
	return schedule_check_keys(schedule, err) ?: print_commands(schedule, " && ");
}

/* What broke later takes nothing away from a run that has failed. */
static bool has_failed_already(const struct schedule *schedule, int code, const struct error *err)
{
	enum status status = code < 0 ? err->status : (enum status)code;

	return (status == STATUS_ERROR || status == STATUS_SKIP) && schedule->mark &&
	       gate_has_failed_run(schedule->batch.root, schedule->labels.items[0]);
}

static int run_here(void *unused, const struct run_spec *spec, struct result *result,
		    struct error *err)
{
	return batch_run_child(spec, result);
}

static int run_and_compare(const struct arguments *arguments, struct schedule *schedule,
			   double gate, struct error *err)
{
	const struct runner here = { run_here, .ended = announce_verdict };
	struct batch *batch = &schedule->batch;
	struct comparison_options options = { schedule->labels.items[0], gate, .own_runs = true,
					      .warnings = &batch->warnings };
	auto_strv struct strv inputs = {};
	bool rebooting = false;
	int code;

	if ((arguments->kexec && !kexec_is_pending() && schedule_check_kexec(schedule, err)) ||
	    batch_plan(batch, schedule->round, false, NULL, err) ||
	    (gate >= 0 && gate_check_schedule(schedule, &arguments->metrics, err)))
		return -1;
	if (arguments->dry_run)
		return print_commands(schedule, "\n");
	interrupt_catch();
	code = arguments->kexec ?
		       schedule_run_by_kexec(schedule, announce_verdict, &rebooting, err) :
		       schedule_run(schedule, &here, err);
	if (code > 0 && !rebooting)
		announce_resumable(batch->root);
	if (code && !has_failed_already(schedule, code, err))
		return code > 0 && schedule->stop.status ?
			       outputs_write_verdict(arguments, &schedule->stop, err) ?: code :
			       code;
	if (code < 0)
		error_print(err);
	fprintf(stderr, "the results are in %s\n\n", batch->root);
	strv_add(&inputs, batch->root);
	return compare_inputs(arguments, &inputs, &options, err);
}

static int check_kexec(const struct arguments *arguments, struct error *err)
{
	if (!arguments->spec.native || arguments->ab.kernels.count < 2 || arguments->print_jobs)
		return error_usage(
			err,
			"--kexec needs --native and two or more --kernel, and excludes --print-jobs");
	return 0;
}

static int ab(struct arguments *arguments, struct error *err)
{
	struct schedule schedule;
	double gate;
	int code;

	if (compare_parse_gate(arguments, &gate, err) ||
	    (arguments->kexec && check_kexec(arguments, err)))
		return -1;
	if (!strv_contains(&arguments->line.given, "runs") && spec_is_counted(&arguments->spec)) {
		arguments->ab.rounds = COUNTED_RUNS;
		arguments->ab.more = compare_more_rounds(arguments, gate);
	}
	code = schedule_make(&schedule, &arguments->spec, &arguments->ab, err);
	if (!code)
		code = arguments->print_jobs ? print_jobs(arguments, &schedule, err) :
					       run_and_compare(arguments, &schedule, gate, err);
	schedule_free(&schedule);
	return code;
}

const struct command ab_command = {
	.name = "ab",
	.summary = "Run variants in turn, several times each, and compare them",
	.example = "kvmpress ab --kernel ~/before --kernel ~/after --runs 5 -o results",
	.words = A_SCENARIO,
	.flags = FLAGS_RUN FLAGS_CI
	"kernel... kexec vary... sweep... label... runs print-jobs metric all json fail-if-worse",
	.run = ab,
};
