// SPDX-License-Identifier: MIT
/* Writes a comparison as plain text, in the sections of the published POWER9 mail. */
#include <stdio.h>

#include "analysis/by-variant.h"
#include "report/report.h"
#include "report/table/os-tables.h"
#include "report/table/tabulate.h"
#include "report/words.h"
#include "report/wrap.h"

#define NAME_WIDTH 26
#define STATISTICS 5

static void add_heading(struct text *out, const char *title)
{
	text_addf(out, "%s%s\n%.*s\n", out->length ? "\n" : "", title, (int)strlen(title),
		  "==========");
}

static void add_section(struct text *out, const struct comparison *comparison, const char *title)
{
	auto_strv struct strv lines = {};

	setup_section(comparison, title, &lines);
	add_heading(out, title);
	strv_for_each(line, &lines)
		if (streq(title, "Procedure"))
			wrap_command(out, line);
		else
			wrap_prose(out, "", "%s", line);
	if (!lines.count)
		text_addf(out, "%s\n", streq(title, "Notes") ? "None." : "The samples do not say.");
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
	auto_strv struct strv sides = {};

	words_sides(view, &sides);
	strv_for_each(line, &sides)
		wrap_prose(out, "", "%s", line);
	text_addf(out, "\n");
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

	setup_section(comparison, "Findings", &lines);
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

/* Only for a headline of which some label has several values. Returns whether it is one. */
static bool add_statistics(struct text *out, const struct row *row)
{
	const char *good = streq(row->better, "higher") ? "+" : "-";
	bool repeats = false;

	list_for_each(side, &row->sides)
		repeats |= side->about.count > 1;
	if (!repeats || !row->headline)
		return false;
	text_addf(out, "\n");
	wrap_prose(out, "", "%s%s", row->subject, row->emulated ? " (emulated)" : "");
	text_addf(out, "%-5s %5s %11s %11s %11s %11s %11s\n", "LABEL", "COUNT", "MIN", "MAX",
		  "MEAN", "MEDIAN", "STDDEV");
	list_for_each(side, &row->sides)
		if (side->about.count)
			add_side(out, side, row->sides.items[0]);
	text_addf(out, "DIRECTION: %s is good\n", streq(row->better, "neither") ? "neither" : good);
	return true;
}

static void add_metrics(struct text *out, const struct comparison *comparison)
{
	bool repeats = false;

	text_addf(out, "\nMETRICS\n");
	if (!is_told_in_full(comparison)) {
		text_addf(out, "\nkvmpress report --all gives the statistics of the %zu metrics.\n",
			  comparison->headlines);
		return;
	}
	list_for_each(row, &comparison->rows)
		repeats |= add_statistics(out, row);
	if (repeats)
		text_addf(out, "\nSTDDEV divides by COUNT.\n");
	else
		text_addf(out, "\nThere is one run of each, whose figures are above.\n");
}

static void add_results(struct text *out, const struct comparison *comparison)
{
	auto_strv struct strv lines = {}, tags = {};

	os_tables_of_comparison(out, comparison);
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
	add_metrics(out, comparison);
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
	add_section(&out, comparison, "Procedure");
	add_heading(&out, "Results");
	add_results(&out, comparison);
	add_section(&out, comparison, "Notes");
	return make_printable(text_steal(&out));
}
