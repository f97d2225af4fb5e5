// SPDX-License-Identifier: MIT
/* One page, with no script and nothing to fetch. */
#include "analysis/report/plots.h"
#include "analysis/report/report.h"
#include "analysis/report/setup.h"
#include "analysis/report/svg.h"
#include "analysis/report/words.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\"><title>kvmpress report</title>\n"
	"<style>\n"
	"body { font: 15px/1.4 sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em;"
	" color: #222; background: #fff }\n"
	"li, figcaption { overflow-wrap: anywhere }\n"
	".table { overflow-x: auto } table { border-collapse: collapse; font-size: 13px; width: 100% }\n"
	"td, th { padding: 2px 8px; border-bottom: 1px solid #ddd; text-align: right }\n"
	"td:nth-child(-n+2), th:nth-child(-n+2) { text-align: left }\n"
	"figure { margin: 1em 0 } figcaption { font-weight: bold } text { font-size: 12px; fill: #444 }\n"
	".grid { stroke: #ddd } circle { fill: currentColor; opacity: .75 }\n"
	"polyline { fill: none; stroke: currentColor; stroke-width: 1.5; opacity: .7 }\n"
	".legend { position: sticky; top: 0; background: #fff } .legend b { margin-right: 1.5em }\n"
	".c0 { color: #0072b2 } .c1 { color: #d55e00 } .c2 { color: #009e73 } .c3 { color: #cc79a7 }\n"
	".c4 { color: #e69f00 } .c5 { color: #56b4e9 } .c6 { color: #000 } .c7 { color: #888 }\n"
	"</style></head><body>\n<h1>kvmpress report</h1>\n";

static void add_element(struct text *out, const char *tag, const char *text)
{
	text_addf(out, "<%s>", tag);
	add_markup(out, text);
	text_addf(out, "</%s>", tag);
}

static void add_list(struct text *out, const struct comparison *comparison, const char *title,
		     void (*list)(const struct comparison *, struct strv *))
{
	auto_strv struct strv lines = {};

	list(comparison, &lines);
	if (!lines.count)
		return;
	add_element(out, "h2", title);
	text_addf(out, "<ul>\n");
	for (size_t i = 0; i < lines.count; i++)
		add_element(out, "li", lines.items[i]);
	text_addf(out, "</ul>\n");
}

static void add_cells(struct text *out, const char *tag, const struct strv *cells)
{
	text_addf(out, "<tr>");
	for (size_t i = 0; i < cells->count; i++)
		add_element(out, tag, cells->items[i]);
	text_addf(out, "</tr>\n");
}

static void add_table(struct text *out, const struct comparison *comparison, bool headlines)
{
	auto_strv struct strv titles = {};

	words_table_row(NULL, 0, &titles);
	text_addf(out, "<div class=\"table\"><table>");
	add_cells(out, "th", &titles);
	for_each_row(row, comparison) {
		for (size_t i = 0; i < comparison->labels.count; i++) {
			auto_strv struct strv cells = {};

			if (row->sides[i].about.count &&
			    (!headlines || row_is_headline(comparison, row))) {
				words_table_row(row, i, &cells);
				add_cells(out, "td", &cells);
			}
		}
	}
	text_addf(out, "</table></div>\n");
}

static void add_plots(struct text *out, const struct comparison *comparison, const char *sweep)
{
	add_element(out, "h2", *sweep ? sweep : "Plots");
	text_addf(out, "<p class=\"legend\">");
	for (size_t i = 0; i < comparison->labels.count; i++) {
		text_addf(out, "<b class=\"c%zu\">&#9679; ", i % PLOT_COLOURS);
		add_markup(out, comparison->labels.items[i]);
		text_addf(out, "</b> ");
	}
	text_addf(out, "</p>\n");
	plots_over_time(out, comparison, sweep);
	plots_latency(out, comparison, sweep);
	for_each_row(row, comparison)
		if (streq(row->sweep, sweep) && row_is_headline(comparison, row))
			plots_runs(out, comparison, row);
}

char *report_html(const struct comparison *comparison)
{
	auto_text struct text plots = {};
	struct text out = {};
	const char *sweep;
	json_t *metrics;

	/* First, as they may add to the notes. */
	json_object_foreach(comparison->samples->points, sweep, metrics) {
		text_addf(&plots, "<section>");
		add_plots(&plots, comparison, sweep);
		text_addf(&plots, "</section>\n");
	}
	text_addf(&out, "%s", head);
	add_table(&out, comparison, true);
	add_list(&out, comparison, "Findings", words_findings);
	add_list(&out, comparison, "Notes", setup_notes);
	text_addf(&out, "%s", text_str(&plots));
	add_list(&out, comparison, "Hardware", setup_hardware);
	add_list(&out, comparison, "Software", setup_software);
	add_list(&out, comparison, "Procedure", setup_procedure);
	text_addf(&out, "<details><summary>Every metric</summary>\n");
	add_table(&out, comparison, false);
	text_addf(&out, "</details></body></html>\n");
	return text_steal(&out);
}
