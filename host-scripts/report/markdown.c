// SPDX-License-Identifier: MIT
/* Writes outcomes and comparisons as Markdown. */
#include "report/ci.h"
#include "report/lines/lines.h"
#include "report/table/tabulate.h"
#include "report/words.h"

/* GitHub shows no summary of a job that is over 1 MiB. */
#define MOST_DIFF_BYTES 500000

/* Adds @before, then @text escaped and on one line, then @after. */
static void add_plain(struct text *out, const char *before, const char *text, const char *after)
{
	text_addf(out, "%s", before);
	for (const char *at = text; *at; at++) {
		if (*at == '\n')
			text_addf(out, "; ");
		else
			text_addf(out, "%s%c", strchr("\\`*_[]<>|~&#$!@", *at) ? "\\" : "", *at);
	}
	text_addf(out, "%s", after);
}

static void add_row(struct text *out, const char *const *cells, bool titles)
{
	for (size_t i = 0; cells[i]; i++)
		add_plain(out, "| ", cells[i], cells[i + 1] ? " " : " |\n");
	for (size_t i = 0; titles && cells[i]; i++)
		text_addf(out, "|---%s", cells[i + 1] ? "" : "|\n");
}

/* It is marked by its indent, since no text can close such a block. */
static void add_block(struct text *out, const char *text)
{
	text_addf(out, "\n");
	show_indented(out, "    ", text);
}

static void add_heading(struct text *out, const char *subject, const char *name,
			const struct outcome *outcome)
{
	auto_free char *headline = outcome_headline(outcome);

	add_plain(out, "### kvmpress ", subject, *name ? " on " : "");
	add_plain(out, "", name, ": ");
	text_addf(out, "%s\n\n", headline);
}

/* A check's details are short. Those of a whole run would not fit in a cell. */
static void add_case(struct text *out, const struct outcome *part)
{
	auto_free char *text = part->kind == PART_VARIANT ? verdict_headline(&part->verdict) :
							    trim(xstrdup(part->details));

	add_row(out, STRINGS(part->name, verdict_name(part->verdict.status), text), false);
}

char *markdown_of_outcome(const struct outcome *outcome)
{
	struct text out = {};

	add_heading(&out, outcome->subject ?: "", outcome->name, outcome);
	if (outcome->parts.count && outcome_is_case(outcome->parts.items[0])) {
		add_row(&out, STRINGS("check", "verdict", "details"), true);
		list_for_each(part, &outcome->parts)
			add_case(&out, part);
	}
	add_block(&out, outcome->details ?: "");
	return make_printable(text_steal(&out));
}

char *markdown_of_series(const struct outcome *outcome, const struct series_pages *series)
{
	auto_free char *shown = xasprintf("%.*s", MOST_DIFF_BYTES, series->marked);
	bool too_long = strlen(series->marked) > MOST_DIFF_BYTES;
	struct text out = {};

	if (outcome)
		add_heading(&out, "series", "", outcome);
	else
		text_addf(&out, "### kvmpress series\n");
	add_block(&out, series->cover);
	text_addf(&out, "\n<details><summary>The changed lines</summary>\n");
	if (too_long && strchr(shown, '\n'))
		*strrchr(shown, '\n') = '\0';
	add_block(&out, shown);
	if (too_long)
		text_addf(&out, "\nThe result's " FILE_MARKED " has the rest.\n");
	text_addf(&out, "\n</details>\n");
	return make_printable(text_steal(&out));
}

static void add_grid(struct text *out, const struct grid *grid)
{
	if (grid->lines.count > 1)
		add_plain(out, "\n", grid->title, "\n\n");
	grid_to_rows(out, grid, add_row);
	if (grid->note.length)
		add_plain(out, "\n", grid->note.data, "\n");
}

static void add_view(struct text *out, const struct view *view)
{
	auto_grids struct grids grids = {};
	auto_strv struct strv sides = {};

	if (!is_told_in_full(view->comparison))
		tabulate_figures(&grids, view);
	tabulate_observations(&grids, view);
	if (grids.all.count || !view->comparison->headlines)
		words_sides(view, &sides);
	strv_for_each(line, &sides)
		add_plain(out, "\n", line, "\n");
	list_for_each(grid, &grids.all)
		add_grid(out, grid);
}

char *markdown_of_comparison(const struct comparison *comparison, const struct outcome *outcome)
{
	auto_strv struct strv lines = {};
	struct text out = {};

	if (outcome)
		add_heading(&out, "compare", "", outcome);
	else
		text_addf(&out, "### kvmpress\n\n");
	if (comparison->headlines && is_told_in_full(comparison))
		words_table(&out, comparison, true, add_row);
	for_each_view(view, comparison)
		add_view(&out, &view);
	if (outcome)
		words_reasons(comparison, &outcome->verdict, &lines);
	words_omissions(comparison, &lines);
	words_remarks(comparison, &lines);
	words_caveats(comparison, &lines);
	text_addf(&out, "\n");
	strv_for_each(line, &lines)
		add_plain(&out, "- ", line, "\n");
	return make_printable(text_steal(&out));
}
