// SPDX-License-Identifier: MIT
#include "analysis/report/ci.h"
#include "analysis/report/words.h"
#include "analysis/summary.h"
#include "result/checks.h"

static void add_plain(struct text *out, const char *text)
{
	for (const char *at = text; *at; at++) {
		if (strchr("\\`*_[]<>|~&#$!@", *at))
			text_addf(out, "\\%c", *at);
		else
			text_addf(out, "%.*s", *at == '\n' ? 2 : 1, *at == '\n' ? "; " : at);
	}
}

static void add_cells(struct text *out, const struct strv *cells, bool titles)
{
	for (size_t i = 0; i < cells->count; i++) {
		text_addf(out, "| ");
		add_plain(out, cells->items[i]);
		text_addf(out, " ");
	}
	text_addf(out, "|\n");
	for (size_t i = 0; titles && i < cells->count; i++)
		text_addf(out, "|---%s", i + 1 < cells->count ? "" : "|\n");
}

/* Indented, since no text can close such a block. */
static void add_block(struct text *out, const char *text)
{
	text_addf(out, "\n");
	for_each_line(line, text)
		text_addf(out, "    %.*s\n", (int)strcspn(line, "\n"), line);
}

char *markdown_of_result(const struct result *result)
{
	auto_free char *summary = summary_text(result);
	auto_strv struct strv titles = {};
	struct text out = {};
	json_t *check;
	size_t i;

	text_addf(&out, "### kvmpress ");
	add_plain(&out, json_text_at(result->json, "scenario/name"));
	text_addf(&out, " on ");
	add_plain(&out, json_get_text(result->json, "label"));
	text_addf(&out, ": %s\n\n", verdict_name(result->verdict));
	strv_add_all(&titles, "check", "verdict", "details");
	if (checks_of(result))
		add_cells(&out, &titles, true);
	json_array_foreach(checks_of(result), i, check) {
		auto_free char *details = trim(check_details(check));
		auto_strv struct strv cells = {};

		strv_add_all(&cells, json_get_text(check, "name"), json_get_text(check, "verdict"),
			     details);
		add_cells(&out, &cells, false);
	}
	add_block(&out, summary);
	return make_printable(text_steal(&out));
}

char *markdown_of_comparison(const struct comparison *comparison, const struct result *verdict)
{
	auto_strv struct strv titles = {};
	auto_strv struct strv lines = {};
	struct text out = {};

	text_addf(&out, "### kvmpress%s%s\n\n", verdict ? " compare: " : "",
		  verdict ? verdict_name(verdict->verdict) : "");
	words_table_row(NULL, 0, &titles);
	add_cells(&out, &titles, true);
	for_each_row(row, comparison) {
		for (size_t i = 0; i < comparison->labels.count && row_is_headline(comparison, row);
		     i++) {
			auto_strv struct strv cells = {};

			if (!row->sides[i].about.count)
				continue;
			words_table_row(row, i, &cells);
			add_cells(&out, &cells, false);
		}
	}
	json_to_strv(verdict ? json_object_get(verdict->json, "reasons") : NULL, &lines);
	words_caveats(comparison, &lines);
	text_addf(&out, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		text_addf(&out, "- ");
		add_plain(&out, lines.items[i]);
		text_addf(&out, "\n");
	}
	return make_printable(text_steal(&out));
}
