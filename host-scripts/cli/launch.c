// SPDX-License-Identifier: MIT
/* Starts one run, or the cells of a matrix, and prints their outcome. */
#include "cli/launch.h"

#include "campaign/cells.h"
#include "cli/output-files.h"
#include "launch/execute.h"
#include "launch/setup.h"
#include "report/ci.h"
#include "report/summary/ktap.h"
#include "report/summary/matrix-report.h"
#include "report/summary/summary.h"
#include "result/checks.h"

/* Takes over @text. */
static void print(char *text)
{
	fputs(text, stdout);
	fflush(stdout);
	free(text);
}

void announce_verdict(const struct result *result)
{
	auto_free char *verdict = summary_verdict_of_run(result);

	if (result->started && result->verdict.status != STATUS_PASS)
		fprintf(stderr, "kvmpress: %s", verdict);
}

void announce_resumable(const char *root)
{
	fprintf(stderr, "kvmpress: to go on from here, give the same command with -o %s\n", root);
}

/* Where both go to one place, the summary that follows says it all. */
static void announce_unless_shared(const struct result *result)
{
	struct stat out, errors;

	if (!fstat(STDOUT_FILENO, &out) && !fstat(STDERR_FILENO, &errors) &&
	    same_file(&out, &errors))
		fputs("\n", stderr);
	else
		announce_verdict(result);
}

static void print_ended_checks(void *ktap, const struct result *result)
{
	print(ktap_next(ktap, result));
}

/* A file that cannot be written is part of the verdict that is printed. */
static void write_outputs(const struct arguments *arguments, struct result *result)
{
	auto_outcome struct outcome outcome = {};
	struct error err;

	summary_outcome(&outcome, result);
	if (!outputs_write(arguments, &outcome, NULL, &err))
		return;
	verdict_add_error(&result->verdict, &err);
	checks_close(result);
}

static int run_one(const struct arguments *arguments, struct folder *folder, bool ktap,
		   struct launch_watcher *watcher, struct error *err)
{
	struct result *result = &folder->record.result;
	struct ktap printed = {};
	const char *path;

	folder->on_save = ktap ? print_ended_checks : NULL;
	folder->context = &printed;
	if (run_into_folder(&arguments->spec, folder, err))
		return -1;
	write_outputs(arguments, result);
	announce_unless_shared(result);
	path = folder->dir >= 0 ? folder->path : NULL;
	print(ktap ? ktap_end(&printed, result, path) : summary_text(result));
	if (path && !ktap)
		printf("result: %s\n", path);
	if (path && watcher) {
		watcher->root = xstrdup(path);
		watcher->ran(watcher, path, result);
	}
	return result->verdict.status;
}

static int print_plan(const struct run_spec *spec, struct error *err)
{
	auto_setup struct setup *setup = setup_load(spec, err);
	char *text = setup ? setup_describe(setup, err) : NULL;

	if (text)
		print(text);
	return text ? STATUS_PASS : -1;
}

struct printing {
	const struct batch *batch;
	bool matrix, ktap;
};

static void print_cell(const struct matrix_result *outcome, const void *context)
{
	const struct cell_result *cell = outcome->cells.items[outcome->cells.count - 1];
	const struct printing *how = context;
	auto_free char *summary = summary_of_cell(&cell->result);

	announce_unless_shared(&cell->result);
	if (how->ktap)
		print(ktap_of_cell(outcome, outcome->cells.count - 1, how->batch->runs.count));
	else if (cell->result.started)
		print(xasprintf("%s %s\n%s\n", how->matrix ? "Cell" : "Variant", cell->name,
				summary));
}

static int store_summaries(const struct matrix_result *matrix, const struct outcome *outcome,
			   struct error *err)
{
	auto_text struct text nested = {};

	for (size_t i = 0; i < matrix->cells.count; i++) {
		auto_free char *cell = ktap_of_cell(matrix, i, matrix->cells.count);

		text_addf(&nested, "%s", cell);
	}
	return output_write_in(matrix->folder, "summary.txt", xstrdup(outcome->details), err) ||
	       output_write_in(matrix->folder, "summary.ktap", text_steal(&nested), err) ||
	       output_write_in(matrix->folder, "summary.xml", junit_of_outcome(outcome), err);
}

static int conclude(const struct arguments *arguments, const struct matrix_result *matrix,
		    bool ktap, struct error *err)
{
	auto_outcome struct outcome outcome = {};

	matrix_outcome(&outcome, matrix);
	print(ktap ? ktap_comment(outcome.details) : xstrdup(outcome.details));
	if ((!matrix->of_variants && store_summaries(matrix, &outcome, err)) ||
	    outputs_write(arguments, &outcome, NULL, err))
		return -1;
	return outcome.verdict.status;
}

static int run_cells(const struct arguments *arguments, struct batch *batch, bool ktap,
		     struct launch_watcher *watcher, struct error *err)
{
	const struct printing how = { batch, arguments->matrix.count, ktap };
	struct matrix_result matrix = { (char *)arguments->spec.label, .of_variants = !how.matrix };
	auto_text struct text plans = {};
	int code;

	if (batch_plan(batch, batch->runs.count, how.matrix, &plans, err))
		return -1;
	if (arguments->dry_run) {
		print(text_steal(&plans));
		return STATUS_PASS;
	}
	if (batch_create_root(batch, err))
		return -1;
	cells_run(batch, &matrix, print_cell, &how);
	code = conclude(arguments, &matrix, ktap, err);
	for (size_t i = 0; watcher && i < matrix.cells.count; i++) {
		replace_string(&watcher->root, batch->root);
		watcher->ran(watcher, batch->runs.items[i]->spec.output,
			     &matrix.cells.items[i]->result);
	}
	matrix_result_free(&matrix);
	return code;
}

static int launch_with(const struct arguments *arguments, bool ktap, struct launch_watcher *watcher,
		       struct error *err)
{
	const struct run_spec *spec = &arguments->spec;
	struct batch batch = {};
	struct folder folder;
	int code = folder_init(&folder, spec->output, err) ?:
			   cells_list(&batch, spec, &arguments->matrix, err);

	if (!code && batch.runs.count)
		code = run_cells(arguments, &batch, ktap, watcher, err);
	else if (!code)
		code = arguments->dry_run ? print_plan(spec, err) :
					    run_one(arguments, &folder, ktap, watcher, err);
	batch_free(&batch);
	folder_free(&folder);
	return code;
}

int launch(const struct arguments *arguments, bool ktap, struct error *err)
{
	return launch_with(arguments, ktap, NULL, err);
}

int launch_watched(const struct arguments *arguments, struct launch_watcher *watcher,
		   struct error *err)
{
	return launch_with(arguments, true, watcher, err);
}
