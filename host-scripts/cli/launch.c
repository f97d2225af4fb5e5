// SPDX-License-Identifier: MIT
/* Starts one run, or the cells of a matrix, and prints their outcome. */
#include "cli/launch.h"

#include "analysis/ktap.h"
#include "analysis/matrix-report.h"
#include "analysis/report/ci.h"
#include "analysis/summary.h"
#include "cli/output-files.h"
#include "run/cells.h"
#include "run/execute.h"
#include "run/setup.h"

/* Takes over @text. */
static void print(char *text)
{
	fputs(text, stdout);
	fflush(stdout);
	free(text);
}

void announce_verdict(const struct result *result)
{
	auto_free char *verdict = summary_verdict(&result->verdict);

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

static int run_one(const struct arguments *arguments, struct folder *folder, bool ktap,
		   struct error *err)
{
	struct result *result = &folder->record.result;
	struct ktap printed = {};
	const char *path;

	folder->on_save = ktap ? print_ended_checks : NULL;
	folder->context = &printed;
	if (run_into_folder(&arguments->spec, folder, err))
		return -1;
	if (outputs_write_for_ci(arguments, junit_of_result(result), markdown_of_result(result),
				 err))
		verdict_add_error(&result->verdict, err);
	announce_unless_shared(result);
	path = folder->dir >= 0 ? folder->path : NULL;
	print(ktap ? ktap_end(result, path) : summary_text(result));
	if (path && !ktap)
		printf("result: %s\n", path);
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

static int store(const struct matrix_result *outcome, const char *name, char *text,
		 struct error *err)
{
	auto_free char *path = xasprintf("%s/%s", outcome->folder, name);

	return output_write(path, text, err);
}

static int conclude_matrix(const struct arguments *arguments, const struct matrix_result *outcome,
			   bool ktap, struct error *err)
{
	auto_free char *table = matrix_table(outcome);
	auto_text struct text nested = {};

	print(ktap ? ktap_comment(table) : xstrdup(table));
	for (size_t i = 0; i < outcome->cells.count; i++) {
		auto_free char *cell = ktap_of_cell(outcome, i, outcome->cells.count);

		text_addf(&nested, "%s", cell);
	}
	return store(outcome, "summary.txt", xstrdup(table), err) ||
	       store(outcome, "summary.ktap", text_steal(&nested), err) ||
	       store(outcome, "summary.xml", junit_of_matrix(outcome), err) ||
	       outputs_write_for_ci(arguments, junit_of_matrix(outcome),
				    markdown_of_matrix(outcome), err);
}

static int conclude_variants(const struct arguments *arguments, const struct matrix_result *outcome,
			     struct error *err)
{
	print(variants_ending(outcome));
	return outputs_write_for_ci(arguments, junit_of_variants(outcome),
				    markdown_of_variants(outcome), err);
}

static int run_cells(const struct arguments *arguments, struct batch *batch, bool ktap,
		     struct error *err)
{
	const struct printing how = { batch, arguments->matrix.count, ktap };
	struct matrix_result outcome = { (char *)arguments->spec.label };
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
	cells_run(batch, &outcome, print_cell, &how);
	code = outcome.verdict.status;
	if (how.matrix ? conclude_matrix(arguments, &outcome, ktap, err) :
			 conclude_variants(arguments, &outcome, err))
		code = -1;
	matrix_result_free(&outcome);
	return code;
}

int launch(const struct arguments *arguments, bool ktap, struct error *err)
{
	const struct run_spec *spec = &arguments->spec;
	struct batch batch = {};
	struct folder folder;
	int code = folder_init(&folder, spec->output, err) ?:
			   cells_list(&batch, spec, &arguments->matrix, err);

	if (!code && batch.runs.count)
		code = run_cells(arguments, &batch, ktap, err);
	else if (!code)
		code = arguments->dry_run ? print_plan(spec, err) :
					    run_one(arguments, &folder, ktap, err);
	batch_free(&batch);
	folder_free(&folder);
	return code;
}
