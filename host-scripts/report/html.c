// SPDX-License-Identifier: MIT
/* Writes a comparison or a series as one HTML page, with no script and nothing to fetch. */
#include "analysis/by-variant.h"
#include "report/lines/lines.h"
#include "report/plot/plots.h"
#include "report/procedure.h"
#include "report/report.h"
#include "report/table/tabulate.h"
#include "report/words.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\"><title>kvmpress report</title>\n"
	"<style>\n"
	"body { font: 15px/1.4 sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em;"
	" color: #222; background: #fff }\n"
	"li, figcaption { overflow-wrap: anywhere }\n"
	"pre, .table { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; width: 100% }\n"
	"td, th { padding: 2px 8px; border-bottom: 1px solid #ddd; text-align: right }\n"
	"td:nth-child(-n+2), th:nth-child(-n+2) { text-align: left }\n"
	".brief td:nth-child(2), .brief th:nth-child(2) { text-align: right }\n"
	"figure { margin: 1em 0 } figcaption { font-weight: bold } text { font-size: 12px; fill: #444 }\n"
	".grid { stroke: #ddd } circle { fill: currentColor; opacity: .75 }\n"
	"polyline { fill: none; stroke: currentColor; stroke-width: 1.5; opacity: .7 }\n"
	".dashed polyline { stroke-dasharray: 5 4 } .dashed circle { fill: none; stroke: currentColor }\n"
	".span rect { fill: currentColor; opacity: .2 } .span text { font-size: 10px }\n"
	".span path { stroke: currentColor; stroke-dasharray: 2 3; opacity: .4 }\n"
	".legend { position: sticky; top: 0; background: #fff } .legend b { margin-right: 1.5em }\n"
	".c0 { color: #0072b2 } .c1 { color: #d55e00 } .c2 { color: #009e73 } .c3 { color: #cc79a7 }\n"
	".c4 { color: #e69f00 } .c5 { color: #56b4e9 } .c6 { color: #000 } .c7 { color: #888 }\n"
	".ran { background: #d9f2dd } .doubt { background: #fdf0c2 } .never { background: #fbd5d0 }\n"
	"</style></head><body>\n<h1>kvmpress report</h1>\n";

static void add_list(struct text *out, const struct comparison *comparison, const char *title)
{
	auto_strv struct strv lines = {};

	setup_section(comparison, title, &lines);
	if (!lines.count)
		return;
	text_addf(out, "<h2>%s</h2><ul>\n", title);
	strv_for_each(line, &lines)
		add_markup(out, "<li>", line, "</li>");
	text_addf(out, "</ul>\n");
}

static void add_row(struct text *out, const char *const *cells, bool titles)
{
	text_addf(out, "<tr>");
	for (; *cells; cells++)
		add_markup(out, titles ? "<th>" : "<td>", *cells, titles ? "</th>" : "</td>");
	text_addf(out, "</tr>\n");
}

static void add_table(struct text *out, const struct comparison *comparison, bool only_headlines)
{
	text_addf(out, "<div class=\"table\"><table>");
	words_table(out, comparison, only_headlines, add_row);
	text_addf(out, "</table></div>\n");
}

static void add_grid(struct text *out, const struct grid *grid)
{
	if (grid->lines.count > 1) {
		add_markup(out, "<h3>", grid->title, "</h3><div class=\"table brief\"><table>");
		grid_to_rows(out, grid, add_row);
		text_addf(out, "</table></div>\n");
	}
	if (grid->note.length)
		add_markup(out, "<p>", grid->note.data, "</p>\n");
}

static void list_observations(struct grids *grids, const struct view *view)
{
	tabulate_published(grids, view);
	tabulate_probes(grids, view);
	list_for_each(point, &view->comparison->samples->points) {
		tabulate_refaults(grids, view, point->sweep);
		tabulate_locks(grids, view, point->sweep);
		tabulate_profiles(grids, view, point->sweep, ALL_FUNCTIONS);
	}
}

static void add_view(struct text *out, const struct view *view)
{
	auto_grids struct grids grids = {};
	auto_strv struct strv sides = {};

	if (!is_told_in_full(view->comparison))
		tabulate_figures(&grids, view);
	if (!view->comparison->options.patterns)
		list_observations(&grids, view);
	if (grids.all.count)
		words_sides(view, &sides);
	strv_for_each(line, &sides)
		add_markup(out, "<p><b>", line, "</b></p>\n");
	list_for_each(grid, &grids.all)
		add_grid(out, grid);
}

/* Adds nothing if there are no @plots. */
static void add_section(struct text *out, const struct comparison *comparison, const char *title,
			const struct text *plots)
{
	if (!plots->length)
		return;
	add_markup(out, "<section><h2>", title, "</h2><p class=\"legend\">");
	list_for_each(label, &comparison->labels) {
		text_addf(out, "<b class=\"c%zu\">", label->place % PLOT_COLOURS);
		add_markup(out, "&#9679; ", label->name, "</b> ");
	}
	text_addf(out, "</p>\n%s</section>\n", plots->data);
}

static void add_sweep(struct text *out, const struct comparison *comparison, const char *title)
{
	auto_text struct text plots = {};

	plots_of_sweep(&plots, comparison);
	add_section(out, comparison, title, &plots);
}

static void add_plots(struct text *out, const struct comparison *comparison)
{
	struct comparison variants = {};
	auto_text struct text misses = {};

	plots_of_misses(&misses, comparison);
	add_section(out, comparison, "Miss ratios", &misses);
	if (comparison->samples->points.count > 1) {
		add_sweep(out, comparison, "The sweep");
	} else {
		by_variant_of_runs(&variants, comparison);
		add_sweep(out, &variants, "The variants");
	}
	comparison_free(&variants);
	list_for_each(point, &comparison->samples->points) {
		auto_text struct text plots = {};

		plots_of_point(&plots, comparison, point->sweep);
		add_section(out, comparison, *point->sweep ? point->sweep : "Plots", &plots);
	}
}

static void add_series(struct text *out, const struct series_pages *series)
{
	add_markup(out, "<pre>", series->cover, "</pre>\n<h2>The changed lines</h2>\n");
	lines_marked_to_html(out, series->marked);
}

char *report_html_of_series(const struct series_pages *series)
{
	struct text out = {};

	text_addf(&out, "%s", head);
	add_series(&out, series);
	text_addf(&out, "</body></html>\n");
	return text_steal(&out);
}

char *report_html(const struct comparison *comparison)
{
	auto_free char *procedure = procedure_text(comparison);
	auto_text struct text plots = {};
	struct text out = {};

	/* The plots are made first, as they may add warnings to the notes. */
	add_plots(&plots, comparison);
	text_addf(&out, "%s", head);
	add_list(&out, comparison, "Subject");
	if (comparison->headlines && is_told_in_full(comparison))
		add_table(&out, comparison, true);
	add_list(&out, comparison, "Findings");
	for_each_view(view, comparison)
		add_view(&out, &view);
	add_list(&out, comparison, "Notes");
	text_addf(&out, "%s", text_str(&plots));
	add_list(&out, comparison, "Hardware");
	add_list(&out, comparison, "Software");
	if (*procedure)
		add_markup(&out, "<h2>Procedure</h2><pre>", procedure, "</pre>\n");
	text_addf(&out, "<details><summary>Every metric</summary>\n");
	add_table(&out, comparison, false);
	text_addf(&out, "</details></body></html>\n");
	return text_steal(&out);
}
