// SPDX-License-Identifier: MIT
/* kvmpress-micro: small workloads that a change to aging or reclaim should not slow. */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/sysinfo.h>

#include "common/evidence.h"
#include "common/message.h"
#include "common/process.h"
#include "loadgen/micro/free-memory.h"
#include "loadgen/micro/micro-output.h"
#include "loadgen/micro/scratch-folder.h"
#include "loadgen/micro/supervisor.h"

static uint64_t usable_cpus(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) ? get_nprocs() : CPU_COUNT(&cpus);
}

static int measure(struct supervised *run, struct error *err)
{
	const struct micro_options *options = run->options;
	struct scratch scratch = {};
	struct error later;
	int result;

	if (free_memory_check(options, err) ||
	    (micro_takes(options, "folder") && scratch_create(&scratch, options->folder, err)))
		return -1;
	run->folder = scratch.path;
	result = supervise(run, err);
	return scratch_remove(&scratch, result ? &later : err) ?: result;
}

static int check_evidence(const json_t *results, struct error *err)
{
	const json_t *list = json_object_get(results, "evidence");
	int result = 0;

	for (size_t i = 0; !result && i < json_array_size(list); i++) {
		struct evidence evidence = {};
		auto_free char *line = NULL;

		result = schema_read(&evidence_schema, &evidence, json_array_get(list, i), err);
		if (!result && !evidence_holds(&evidence)) {
			line = evidence_describe(&evidence);
			result = error_set(err, STATUS_INVALID, "the work was not all done: %s",
					   line);
		}
		schema_free(&evidence_schema, &evidence);
	}
	return result;
}

/* The launcher judges the evidence, and shows any error. */
static int report_totals(const struct supervised *run, const struct error *err)
{
	json_t *totals = message_new("totals");

	json_object_update(totals, run->results);
	json_object_set_new(totals, "last", json_true());
	if (err)
		json_object_set_new(totals, "error", message_from_error(err));
	message_send(run->report_fd, totals);
	return err ? err->status : STATUS_PASS;
}

/* Returns the exit code, or -1. */
static int run_workload(const struct micro_options *options, struct error *err)
{
	auto_json json_t *results = json_pack("{s:b, s:{}, s:{}, s:[], s:[]}", "complete", false,
					      "metrics", "unmeasured", "evidence", "warnings");
	struct supervised run = { options, .report_fd = report_fd_claim(), .results = results };
	int result = measure(&run, err);

	json_object_set_new(results, "complete", json_boolean(!result && !run.signal));
	if (run.report_fd >= 0)
		return report_totals(&run, result ? err : NULL);
	if (!result || err->status != STATUS_USAGE)
		output_print(options, results);
	if (run.signal)
		return STATUS_INTERRUPTED + run.signal;
	return result ?: check_evidence(results, err);
}

int main(int argc, char **argv)
{
	struct micro_options options;
	struct error err;
	int code = 0;

	process_init();
	signal(SIGPIPE, SIG_IGN);
	if (micro_options_parse(&options, argv + 1, &err)) {
		code = error_fix(&err, "see kvmpress-micro --help");
	} else if (options.help) {
		micro_print_help();
	} else if (options.version) {
		puts("kvmpress-micro " KVMPRESS_VERSION);
	} else {
		options.threads = options.threads ?: usable_cpus();
		code = run_workload(&options, &err);
	}
	if (!code && (fflush(stdout) || ferror(stdout)))
		code = error_sys(&err, "cannot write to standard output");
	if (code < 0)
		error_print(&err);
	return code < 0 ? (int)err.status : code;
}
