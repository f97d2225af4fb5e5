// SPDX-License-Identifier: MIT
/* Writes a comparison as plain text, in the sections of the published POWER9 mail. */
#include <stdio.h>

#include "analysis/by-variant.h"
#include "report/procedure.h"
#include "report/report.h"
#include "report/table/os-tables.h"
#include "report/table/tabulate.h"
#include "report/words.h"
#include "report/wrap.h"

#define NAME_WIDTH 26
#define STATISTICS 5
#define UNKNOWN "The samples do not say."
#define NO_SPREAD "There is nothing to add to the opening section."

static void add_heading(struct text *out, const char *title)
{
	bool apart = !out->length || has_suffix(out->data, "\n\n");

	text_addf(out, "%s%s\n%.*s\n", apart ? "" : "\n", title, (int)strlen(title), "==========");
}

static void add_section(struct text *out, const struct comparison *comparison, const char *title)
{
	auto_strv struct strv lines = {};

	setup_section(comparison, title, &lines);
	add_heading(out, title);
	strv_for_each(line, &lines)
		wrap_prose(out, "", "%s", line);
	if (!lines.count)
		text_addf(out, "%s\n", streq(title, "Notes") ? "None." : UNKNOWN);
}

static void add_procedure(struct text *out, const struct comparison *comparison)
{
	auto_free char *procedure = procedure_text(comparison);

	add_heading(out, "Procedure");
	text_addf(out, "%s", *procedure ? procedure : UNKNOWN "\n");
}

/* A name that is too long for its column gets a line to itself. */
static void add_name(struct text *out, const struct row *row)
{
	auto_free char *name = xasprintf(*row->unit ? "%s (%s)" : "%s%s", row->metric, row->unit);

	if (strlen(name) > NAME_WIDTH)
		wrap_prose(out, "", "%s", name);
	text_addf(out, "%-*s", NAME_WIDTH, strlen(name) > NAME_WIDTH ? "" : name);
}

/* @after is the place of the label that is set against the base; with a single label it is 0. */
static void add_table(struct text *out, const struct comparison *comparison, size_t after)
{
	const char *sweep = "";

	if (after)
		text_addf(out, "%*s %11s %11s %10s Verdict\n", NAME_WIDTH, "", "Before", "After",
			  "Change");
	list_for_each(row, &comparison->rows) {
		const struct side *side = row->sides.items[after];

		if (!row->headline)
			continue;
		if (!streq(sweep, row->sweep))
			wrap_prose(out, "", "%s:", row->sweep);
		sweep = row->sweep;
		add_name(out, row);
		text_addf(out, " %11s", show_number(row->sides.items[0]->about.mean).s);
		if (after)
			text_addf(out, " %11s %10s %s\n", show_number(side->about.mean).s,
				  show_percent(side->mean_change).s, show_judgement(row, side));
		else
			text_addf(out, "%s\n", row->emulated ? " emulated" : "");
	}
	text_addf(out, "\n");
}

static void add_view(struct text *out, const struct view *view)
{
	auto_grids struct grids grids = {};

	words_add_sides(out, view);
	if (view->comparison->headlines && is_told_in_full(view->comparison))
		add_table(out, view->comparison, view->after);
	else
		tabulate_figures(&grids, view);
	tabulate_observations(&grids, view);
	grids_to_text(out, &grids, MAIL_WIDTH);
}

static void add_findings(struct text *out, const struct comparison *comparison)
{
	auto_strv struct strv lines = {};

	words_omissions(comparison, &lines);
	words_remarks(comparison, &lines);
	strv_for_each(line, &lines)
		wrap_prose(out, "", "- %s", line);
	if (comparison->labels.count < 2)
		text_addf(out, "There is one label, so nothing is compared.\n");
}

static struct formatted letter_of(const struct label *label)
{
	struct formatted out = { { (char)('A' + label->place) } };

	if (label->place >= 26)
		snprintf(out.s, sizeof(out.s), "%zu", label->place + 1);
	return out;
}

/* As in the published report on vm-scalability, the deviation divides by the count. */
static double statistic(struct description about, size_t column)
{
	double count = (double)about.count;
	double spread = count > 1 ? about.deviation * sqrt((count - 1) / count) : 0;

	return (double[]){ about.min, about.max, about.mean, about.median, spread }[column];
}

static void add_side(struct text *out, const struct side *side, const struct side *base)
{
	auto_text struct text changes = {};

	text_addf(out, "%-5s %5zu", letter_of(side->label).s, side->about.count);
	for (size_t i = 0; i < STATISTICS; i++) {
		double value = statistic(side->about, i), before = statistic(base->about, i);

		text_addf(out, " %11s", show_number(value).s);
		text_addf(&changes, " %11s", show_percent(percent_of(value - before, before)).s);
	}
	text_addf(out, "\n");
	if (side->compared)
		text_addf(out, "change     %s\n", changes.data);
}

/* Whether it is a headline of which some label has several values. */
static bool has_spread(const struct row *row)
{
	list_for_each(side, &row->sides)
		if (row->headline && side->about.count > 1)
			return true;
	return false;
}

/* The change itself and its verdict are in the opening table. */
static void add_tests(struct text *out, const struct row *row)
{
	list_for_each(side, &row->sides)
		if (!isnan(side->p_adjusted))
			wrap_prose(out, "", "95%% interval for %s: %s, p = %s", side->label->name,
				   show_interval(side).s, show_p(side->p_adjusted).s);
}

static void add_statistics(struct text *out, const struct row *row)
{
	const char *good = streq(row->better, "higher") ? "+" : "-";

	wrap_prose(out, "", "%s%s", row->subject, row->emulated ? " (emulated)" : "");
	text_addf(out, "%-5s %5s %11s %11s %11s %11s %11s\n", "LABEL", "COUNT", "MIN", "MAX",
		  "MEAN", "MEDIAN", "STDDEV");
	list_for_each(side, &row->sides)
		if (side->about.count)
			add_side(out, side, row->sides.items[0]);
	text_addf(out, "DIRECTION: %s is good\n", streq(row->better, "neither") ? "neither" : good);
}

/* What the opening table does not say of the runs. */
static void add_spread(struct text *out, const struct row *row)
{
	auto_grids struct grids grids = {};
	struct grid *grid =
		grid_new(&grids, "%s%s", row->subject, row->emulated ? " (emulated)" : "");

	strv_add_all(grid_add_line(grid, ""), "min", "max", "deviation");
	list_for_each(side, &row->sides)
		if (side->about.count > 1)
			strv_add_all(grid_add_line(grid, side->label->name),
				     show_number(side->about.min).s, show_number(side->about.max).s,
				     show_number(side->about.deviation).s);
	grids_to_text(out, &grids, MAIL_WIDTH);
	/* The tests follow without the grid's empty line. */
	out->length--;
}

/* Returns whether there was anything to add. */
static bool add_metrics(struct text *out, const struct comparison *comparison)
{
	bool any = false;

	list_for_each(row, &comparison->rows) {
		if (!has_spread(row))
			continue;
		text_addf(out, "%s", any ? "\n" : "");
		(comparison->options.all ? add_statistics : add_spread)(out, row);
		add_tests(out, row);
		any = true;
	}
	return any;
}

/* The blocks of the published report on vm-scalability, which repeat much of the mail. */
static void add_published_blocks(struct text *out, const struct comparison *comparison)
{
	auto_strv struct strv lines = {}, tags = {};

	strv_add(&lines, "KERNELS");
	list_for_each(label, &comparison->labels) {
		strv_addf(&lines, "%s: %s", letter_of(label).s, label->name);
		setup_kernel(label, &lines);
	}
	setup_section(comparison, "TAGS", &tags);
	if (tags.count)
		strv_add_all(&lines, "", "TAGS");
	strv_concat(&lines, &tags);
	strv_for_each(line, &lines)
		wrap_prose(out, "", "%s", line);
	text_addf(out, "\nMETRICS\n\n");
	text_addf(out, "%s\n",
		  add_metrics(out, comparison) ? "\nSTDDEV divides by COUNT." : NO_SPREAD);
}

static void add_results(struct text *out, const struct comparison *comparison)
{
	os_tables_of_comparison(out, comparison);
	if (comparison->options.all)
		add_published_blocks(out, comparison);
	else if (!is_told_in_full(comparison))
		text_addf(out, "kvmpress report --all gives the statistics of the %zu metrics.\n",
			  comparison->headlines);
	else if (!add_metrics(out, comparison))
		text_addf(out, NO_SPREAD "\n");
}

char *report_mail(const struct comparison *comparison)
{
	struct comparison spare;
	const struct comparison *shown = by_variant_if_shorter(&spare, comparison);
	struct text out = {};

	add_heading(&out, "TLDR");
	for_each_view(view, shown)
		add_view(&out, &view);
	comparison_free(&spare);
	add_findings(&out, comparison);
	add_section(&out, comparison, "Hardware");
	add_section(&out, comparison, "Software");
	add_procedure(&out, comparison);
	add_heading(&out, "Results");
	add_results(&out, comparison);
	add_section(&out, comparison, "Notes");
	return make_printable(text_steal(&out));
}
