// SPDX-License-Identifier: MIT
/* Lists the findings and caveats of a comparison, and the rows of its table. */
#include "analysis/report/words.h"

void words_findings(const struct comparison *comparison, struct strv *lines)
{
	list_for_each(trial, &comparison->trials) {
		auto_free char *finding = show_finding(comparison, trial);

		strv_add(lines, finding);
	}
}

void words_caveats(const struct comparison *comparison, struct strv *lines)
{
	list_for_each(run, &comparison->samples->left_out)
		strv_addf(lines, "left out: %s (%s): %s", run->path, run->verdict, run->reason);
	strv_for_each(warning, &comparison->samples->warnings)
		strv_addf(lines, "warning: %s", warning);
}

static void list_cells(const struct row *row, const struct side *side, struct strv *cells)
{
	strv_addf(cells, "%s%s%s", row->subject, *row->unit ? ", " : "", row->unit);
	strv_add(cells, side->label->name);
	strv_addf(cells, "%zu", side->about.count);
	strv_add_all(cells, show_number(side->about.mean).s, show_number(side->about.deviation).s);
	if (side->compared)
		strv_add_all(cells, show_percent(side->mean_change).s, show_interval(side).s,
			     show_p(side->p_adjusted).s, show_outcome(row, side));
	else
		strv_add_all(cells, "", "", "", row->emulated ? "emulated" : "");
}

void words_table(struct text *out, const struct comparison *comparison, bool only_headlines,
		 void (*add_row)(struct text *out, const char *const *cells, bool titles))
{
	static const char *const titles[] = { "metric",	   "label",  "runs",	     "mean",
					      "deviation", "change", "95% interval", "p",
					      "verdict",   NULL };

	add_row(out, titles, true);
	list_for_each(row, &comparison->rows) {
		list_for_each(side, &row->sides) {
			auto_strv struct strv cells = {};

			if (!side->about.count || (only_headlines && !row->headline))
				continue;
			list_cells(row, side, &cells);
			add_row(out, (const char *const *)cells.items, false);
		}
	}
}

void add_markup(struct text *out, const char *before, const char *text, const char *after)
{
	auto_free char *printable = make_printable(copy_as_utf8(text));

	text_addf(out, "%s", before);
	for (const char *at = printable; *at; at++) {
		/* XML does not allow U+FFFE and U+FFFF. */
		if (skip_prefix(at, "\xef\xbf\xbe") || skip_prefix(at, "\xef\xbf\xbf"))
			at += 2;
		else if (strchr("<>&\"'", *at))
			text_addf(out, "&#%d;", *at);
		else
			text_add(out, at, 1);
	}
	text_addf(out, "%s", after);
}
