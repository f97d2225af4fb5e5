// SPDX-License-Identifier: MIT
/* Builds a kernel again with counters, runs the checks on that, and reports the lines that ran. */
#include "cli/stress-coverage.h"

#include <stdio.h>

#include "check/checks-table.h"
#include "cli/launch.h"
#include "cli/output-files.h"
#include "coverage/chosen-lines.h"
#include "coverage/measure.h"
#include "launch/setup.h"
#include "report/lines/lines.h"
#include "report/summary/matrix-report.h"
#include "result/folder.h"
#include "support/interrupt.h"

struct counted_stress {
	struct launch_watcher watcher;
	struct measurement measurement;
	char *cpu_flags;
	bool failed;
	struct error failure;
};

static void add_run(struct launch_watcher *watcher, const char *folder, const struct result *result)
{
	struct counted_stress *stress = (struct counted_stress *)watcher;

	replace_string(&stress->cpu_flags, json_text_at(result->host, "cpu/flags"));
	if (!stress->failed && !interrupt_signal())
		stress->failed =
			measure_add_run(&stress->measurement, folder, result, &stress->failure);
}

/* All that can be refused is, before the build. */
static const struct arch *check_flags(const struct run_spec *spec, struct error *err)
{
	auto_setup struct setup *setup = NULL;

	if (spec->native || spec->image || !spec->kernel || !build_is_ours(spec->kernel)) {
		error_usage(
			err,
			"--coverage compiles the lab's kernel again, so it needs one from kvmpress build");
		error_fix(err, "as in: --kernel \"$(kvmpress build ~/linux)\"");
		return NULL;
	}
	if (spec->output && folder_check_new(spec->output, err))
		return NULL;
	setup = setup_load(spec, err);
	return setup && !setup_plan(setup, err) ? setup->order.arch : NULL;
}

/* Of a whole function, only the lines that this kernel has code for are of interest. */
static int report(const struct counted_stress *stress, const struct arguments *arguments,
		  struct error *err)
{
	const struct measurement *measurement = &stress->measurement;
	auto_free char *config = build_read_record(measurement->plain, ".config", err);
	struct checks_done done = { measurement->arch, config, stress->cpu_flags ?: "",
				    .linux_guest = checks_need_linux(&arguments->spec) };
	auto_coverage struct coverage coverage = {};
	auto_free char *text = NULL, *comment = NULL;

	if (!config)
		return -1;
	strv_for_each(dimension, &arguments->matrix)
		done.every_mode |= !strcasecmp(dimension, "mmu");
	measure_judge(measurement, &done, &coverage);
	list_for_each(file, &coverage.files)
		list_for_each(line, &file->lines)
			line->state = line->state == LINE_ABSENT ? LINE_NOT_CODE : line->state;
	text = lines_by_file(&coverage);
	comment = ktap_comment(text);
	printf("%s# each line: %s/" FILE_MARKED "\n", comment, stress->watcher.root);
	return output_write_in(stress->watcher.root, FILE_LCOV, lines_lcov(&coverage), err) ?:
		       output_write_in(stress->watcher.root, FILE_MARKED,
				       lines_marked_source(&coverage, &measurement->sources), err);
}

static int run(struct counted_stress *stress, struct arguments arguments, struct error *err)
{
	struct measurement *measurement = &stress->measurement;
	int code;

	if (!arguments.dry_run && measure_build(measurement, err))
		return -1;
	progress_end(measurement->sources.progress);
	if (measurement->chosen.missing)
		return error_set(err, STATUS_ERROR, "--coverage: %s", measurement->chosen.missing);
	if (!arguments.dry_run && !measurement->root)
		return error_usage(err, "--coverage: the kernel allows no counters in that code");
	arguments.spec.kernel = measurement->kernel ?: arguments.spec.kernel;
	arguments.spec.counters = measurement->root;
	code = launch_watched(&arguments, &stress->watcher, err);
	if (code < 0 || !stress->watcher.root || interrupt_signal())
		return code;
	if (stress->failed)
		*err = stress->failure;
	if (!stress->failed && !report(stress, &arguments, err))
		return code;
	if (code == STATUS_FAIL)
		fprintf(stderr, "kvmpress: the coverage is missing: %s\n", err->text);
	return code == STATUS_FAIL ? code : -1;
}

int stress_with_coverage(const struct arguments *arguments, struct error *err)
{
	const struct arch *arch = check_flags(&arguments->spec, err);
	struct counted_stress stress = { { add_run } };
	struct measurement *measurement = &stress.measurement;
	auto_source struct kernel_source source = {};
	auto_free char *kernel = arch ? realpath(arguments->spec.kernel, NULL) : NULL;
	struct progress progress;
	int code = -1;

	interrupt_catch();
	progress_init(&progress);
	if (kernel && !source_of_build(&source, kernel, &progress, err) &&
	    !measure_init(measurement, &source, source_tip(&source), arch, kernel, &progress,
			  err) &&
	    !choose_matching_lines(&measurement->chosen, &measurement->sources, &arguments->covered,
				   err))
		code = run(&stress, *arguments, err);
	progress_end(&progress);
	measure_free(measurement);
	free(stress.watcher.root);
	free(stress.cpu_flags);
	return code;
}
