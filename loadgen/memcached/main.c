// SPDX-License-Identifier: MIT
/* kvmpress-load: puts load on memcached, with memtier_benchmark's flags and output. */
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/message.h"
#include "common/process.h"
#include "common/shared-path.h"
#include "loadgen/memcached/engines/engine.h"
#include "loadgen/memcached/flag-table.h"
#include "loadgen/memcached/load-run.h"
#include "loadgen/memcached/output/live.h"
#include "loadgen/memcached/output/load-output.h"
#include "loadgen/memcached/output/problems.h"

struct results {
	struct measurement **runs;
	size_t count;
	struct measurement *pooled;
};

/* Checks before a long run that a file can be written, without emptying it. */
static int check_writable(const char *path, bool prefix, struct error *err)
{
	auto_free char *copy = path ? xasprintf("%s%s", path, prefix ? "_" : "") : NULL;
	struct stat status;

	if (!copy)
		return 0;
	if (shared_path_check(copy, err))
		return -1;
	if (stat(copy, &status) ? access(dirname(copy), W_OK | X_OK) : access(copy, W_OK))
		return error_sys_as(err, STATUS_USAGE, "cannot create %s", path);
	if (!prefix && !stat(path, &status) && S_ISDIR(status.st_mode))
		return error_usage(err, "%s is a folder; name a file", path);
	return 0;
}

static int prepare(struct invocation *invocation, struct error *err)
{
	const struct load_options *options = invocation->options;
	auto_strv struct strv warnings = {};

	if (check_writable(options->out_file, false, err) ||
	    check_writable(options->json_out_file, false, err) ||
	    check_writable(options->hdr_file_prefix, true, err) ||
	    check_writable(options->client_stats, true, err))
		return -1;
	raise_file_limit();
	/* Not getrandom(), which may block in a guest that has just booted. */
	if (options->randomize)
		invocation->seed = (clock_read(CLOCK_REALTIME) ^ getpid()) % INT32_MAX + 1;
	invocation->engine = engine_choose(options->engine, &warnings, err);
	/* The launcher has shown these warnings already, in its plan. */
	if (invocation->report_fd < 0)
		load_options_warn(options, &warnings);
	for (size_t i = 0; i < warnings.count; i++)
		live_warning(invocation, warnings.items[i]);
	return invocation->engine ? 0 : -1;
}

static int run_all(struct invocation *invocation, struct results *results, struct error *err)
{
	const char *hdr_prefix = invocation->options->hdr_file_prefix;
	int result = 0;

	while (results->count < invocation->options->run_count && !result && !invocation->signal) {
		struct measurement *measurement = measurement_new(invocation->options);
		struct error ignored;

		result = load_run(invocation, results->count + 1, measurement, err);
		if (result && !stats_ops(&measurement->totals.stats) &&
		    !stats_refused(&measurement->totals.stats)) {
			measurement_free(measurement);
			break;
		}
		results->runs[results->count++] = measurement;
		measurement_pool(results->pooled, measurement);
		if (hdr_prefix && hdr_files_write(hdr_prefix, results->count, measurement,
						  result ? &ignored : err))
			result = -1;
	}
	results->pooled->partial |= results->count < invocation->options->run_count;
	return result;
}

static double ops_per_second(const struct measurement *measurement)
{
	return measurement_per_second(measurement, stats_ops(&measurement->totals.stats));
}

/* @sections has room for three more than there are runs. Returns how many it fills. */
static size_t choose_sections(const struct invocation *invocation, const struct results *results,
			      struct section *sections)
{
	const struct measurement *best = results->runs[0], *worst = best;
	struct section *next = sections;

	if (invocation->options->run_count == 1) {
		*next = (struct section){ "ALL STATS", best };
		return 1;
	}
	for (size_t i = 0; i < results->count; i++) {
		const struct measurement *run = results->runs[i];

		best = ops_per_second(run) > ops_per_second(best) ? run : best;
		worst = ops_per_second(run) < ops_per_second(worst) ? run : worst;
		if (invocation->options->print_all_runs) {
			snprintf(next->title, sizeof(next->title), "RUN #%zu RESULTS", i + 1);
			next++->measurement = run;
		}
	}
	*next++ = (struct section){ "BEST RUN RESULTS", best };
	*next++ = (struct section){ "WORST RUN RESULTS", worst };
	snprintf(next->title, sizeof(next->title), "AGGREGATED AVERAGE RESULTS (%zu runs)",
		 results->count);
	next->measurement = results->pooled;
	return next + 1 - sections;
}

/* Writes to standard output if @path is NULL. Returns whether it worked, and if not says why. */
static bool write_results(const struct invocation *invocation, const struct results *results,
			  const char *path, typeof(table_print) print)
{
	auto_free struct section *sections = xcalloc(results->count + 3, sizeof(*sections));
	struct error err;
	FILE *out = path ? output_open(path, &err) : stdout;

	if (out) {
		print(out, invocation, sections, choose_sections(invocation, results, sections));
		if (!output_close(out, path ?: "the results", &err))
			return true;
	}
	error_print(&err);
	return false;
}

static int measure(struct invocation *invocation, struct results *results)
{
	const struct load_options *options = invocation->options;
	int status = STATUS_PASS;
	bool written = true;
	struct error err;

	if (run_all(invocation, results, &err) ||
	    (!invocation->signal && live_server_stats(invocation, &err))) {
		error_print(&err);
		status = err.status;
	}
	if (results->count && options->json_out_file)
		written =
			write_results(invocation, results, options->json_out_file, document_print);
	if (results->count && invocation->report_fd < 0)
		written &= write_results(invocation, results, options->out_file, table_print);
	if (problems_print(invocation, &results->pooled->totals))
		return STATUS_FAIL;
	if (invocation->signal)
		return STATUS_INTERRUPTED + invocation->signal;
	return status ?: written ? STATUS_PASS : STATUS_ERROR;
}

int main(int argc, char **argv)
{
	struct load_options options;
	struct invocation invocation = { .options = &options, .report_fd = report_fd_claim() };
	struct results results = {};
	struct error err;
	int status;

	process_init();
	signal(SIGPIPE, SIG_IGN);
	if (load_options_parse(&options, argv + 1, &err) ||
	    (!options.help && !options.version && prepare(&invocation, &err))) {
		error_print(&err);
		return err.status;
	}
	if (options.help)
		load_print_help();
	else if (options.version)
		puts("kvmpress-load " KVMPRESS_VERSION);
	if (options.help || options.version)
		return STATUS_PASS;
	if (options.show_config)
		config_print(stdout, &invocation);

	results.runs = xcalloc(options.run_count, sizeof(struct measurement *));
	results.pooled = measurement_new(&options);
	status = measure(&invocation, &results);
	for (size_t i = 0; i < results.count; i++)
		measurement_free(results.runs[i]);
	measurement_free(results.pooled);
	free(results.runs);
	return status;
}
