// SPDX-License-Identifier: MIT
/* Lays out the cells of a matrix, or a scenario's variants, for a terminal. */
#include "report/summary/matrix-report.h"

#include "analysis/by-variant.h"
#include "analysis/input/sources.h"
#include "report/show.h"
#include "report/summary/summary.h"
#include "report/table/os-tables.h"
#include "report/table/tabulate.h"

static void add_column(struct text *lines, const struct strv *column, bool left)
{
	int width = 0;

	strv_for_each(entry, column)
		width = MAX(width, (int)strlen(entry));
	for (size_t i = 0; i < column->count; i++)
		text_addf(&lines[i], "%*s  ", left ? -width : width, column->items[i]);
}

/* Counts each cell's checks that ended with @status. If it is @rare, it must occur to be shown. */
static void add_counts(struct text *lines, const struct matrix_result *matrix, const char *title,
		       enum status status, bool rare)
{
	auto_strv struct strv column = {};
	bool wanted = false;

	strv_add(&column, title);
	list_for_each(cell, &matrix->cells) {
		size_t count = 0;

		list_for_each(check, &cell->result.checks)
			count += check->verdict.status == status;
		strv_addf(&column, "%zu", count);
		wanted |= rare ? count : cell->result.checks.count;
	}
	if (wanted)
		add_column(lines, &column, false);
}

/* Returns whether it marked a value as emulated. */
static bool add_metric(struct text *lines, const struct matrix_result *matrix, const char *name)
{
	auto_strv struct strv column = {};
	bool emulated = false;

	strv_add(&column, name);
	list_for_each(cell, &matrix->cells) {
		const struct metric *metric = list_find(&cell->result.metrics, name);

		emulated |= metric && metric->emulated;
		strv_addf(&column, "%s%s", metric ? show_number(metric->value.value).s : "-",
			  metric && metric->emulated ? "*" : "");
	}
	add_column(lines, &column, false);
	return emulated;
}

/* Adds the metrics by which a comparison would judge the run, unless other tables show them. */
static void list_metrics(const struct result *result, struct strv *names)
{
	auto_strv struct strv judged = {};

	list_judged_metrics(result, &judged);
	strv_for_each(name, &judged)
		if (!result->checks.count && !os_tables_show_metric(result, name) &&
		    !strv_contains(names, name))
			strv_add(names, name);
}

/* The table grows by columns. Its first line has the titles, and then each cell has a line. */
static void add_table(struct text *out, const struct matrix_result *matrix)
{
	auto_free struct text *lines = xcalloc(matrix->cells.count + 1, sizeof(*lines));
	auto_strv struct strv names = {}, verdicts = {}, metrics = {};
	bool emulated = false;

	strv_add(&names, "cell");
	strv_add(&verdicts, "verdict");
	list_for_each(cell, &matrix->cells) {
		strv_add(&names, cell->name);
		strv_add(&verdicts, verdict_name(cell->result.verdict.status));
		list_metrics(&cell->result, &metrics);
	}
	add_column(lines, &names, true);
	add_column(lines, &verdicts, true);
	add_counts(lines, matrix, "passed", STATUS_PASS, false);
	add_counts(lines, matrix, "failed", STATUS_FAIL, false);
	add_counts(lines, matrix, "skipped", STATUS_SKIP, false);
	add_counts(lines, matrix, "invalid", STATUS_INVALID, true);
	add_counts(lines, matrix, "errors", STATUS_ERROR, true);
	add_counts(lines, matrix, "interrupted", STATUS_INTERRUPTED, true);
	strv_for_each(name, &metrics)
		emulated |= add_metric(lines, matrix, name);
	for (size_t i = 0; i <= matrix->cells.count; i++) {
		auto_free char *line = trim(text_steal(&lines[i]));

		text_addf(out, "%s\n", line);
	}
	text_addf(out, "%s\n", emulated ? "* " EMULATED_CAPTION "\n" : "");
}

/* A column for each variant. */
static void add_figures(struct text *out, const struct matrix_result *matrix)
{
	auto_grids struct grids grids = {};
	struct comparison comparison;

	by_variant_of_cells(&comparison, matrix);
	if (comparison.samples->points.count > 1) {
		tabulate_figures_by_point(&grids, &(struct view){ &comparison });
		tabulate_probes(&grids, &(struct view){ &comparison });
	}
	grids_to_text(out, &grids, TERMINAL_WIDTH);
	if (grids.all.count && comparison.emulated && !comparison.counted)
		text_addf(out, EMULATED_CAPTION "\n\n");
	comparison_free(&comparison);
}

static char *conclude(const struct matrix_result *matrix, const struct outcome *outcome)
{
	auto_free char *headline = outcome_headline(outcome);
	bool with_table = !matrix->of_variants;
	auto_free const struct result **results = xcalloc(matrix->cells.count + 1, sizeof(void *));
	struct text out = {};
	size_t started = 0;

	list_for_each(cell, &matrix->cells)
		if (cell->result.started)
			results[started++] = &cell->result;
	os_tables_of_results(&out, results, started);
	if (with_table)
		add_table(&out, matrix);
	else if (!out.length)
		add_figures(&out, matrix);
	list_for_each(cell, &matrix->cells) {
		auto_free char *reason = verdict_headline(&cell->result.verdict);
		enum status status = cell->result.verdict.status;

		if (!with_table || status != STATUS_PASS)
			text_addf(&out, "%s: %s%s%s\n", cell->name, verdict_name(status),
				  *reason ? ": " : "", reason);
	}
	show_lines(&out, "warning: ", &matrix->warnings);
	text_addf(&out, "verdict: %s\nresults: %s\n", headline, matrix->folder);
	return make_printable(text_steal(&out));
}

void matrix_outcome(struct outcome *outcome, const struct matrix_result *matrix)
{
	const char *subject = "matrix", *unlabelled = matrix->of_variants ? "its variants" : "";

	*outcome = (struct outcome){ xstrdup(matrix->label ?: unlabelled) };
	list_for_each(cell, &matrix->cells) {
		summary_outcome(outcome_add(outcome, matrix->of_variants ? PART_VARIANT : PART_CELL,
					    cell->name),
				&cell->result);
		if (matrix->of_variants)
			subject = cell->result.scenario.name ?: subject;
	}
	outcome->subject = xstrdup(subject);
	outcome_fold(outcome);
	outcome->details = conclude(matrix, outcome);
}
