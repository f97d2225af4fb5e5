// SPDX-License-Identifier: MIT
#include <math.h>

#include "analysis/report/report.h"
#include "analysis/report/words.h"

static bool is_constant(const struct comparison *comparison, const struct row *row)
{
	for (size_t i = 0; i < comparison->labels.count; i++)
		if (!row->sides[i].about.count ||
		    row->sides[i].about.min != row->sides[0].about.min ||
		    row->sides[i].about.max != row->sides[0].about.min)
			return false;
	return comparison->labels.count > 1;
}

static void add_side(struct text *out, const struct side *side, int width)
{
	const struct description *about = &side->about;
	const double figures[] = { about->min, about->max, about->mean, about->median,
				   about->count > 1 ? about->deviation : NAN };

	text_addf(out, "  %-*s %5zu", width, side->label, about->count);
	for (size_t i = 0; about->count && i < ARRAY_SIZE(figures); i++)
		text_addf(out, " %11s", words_number(figures[i]).s);
	text_addf(out, "\n");
}

static void add_change(struct text *out, const struct side *side, int width)
{
	auto_free char *interval = words_interval(side);

	text_addf(out, "  %-*s %29s %11s %11s\n", width, "", "change",
		  words_percent(side->mean_change).s, words_percent(side->median_change).s);
	if (!isnan(side->p_mann_whitney))
		text_addf(out, "  %-*s   95%%: %s; p: Welch %s, Holm %s, Mann-Whitney %s\n", width,
			  "", interval, words_p(side->p_welch).s, words_p(side->p_adjusted).s,
			  words_p(side->p_mann_whitney).s);
}

static void add_row(struct text *out, const struct comparison *comparison, const struct row *row)
{
	auto_free char *subject = words_subject(row);
	int width = 0;

	for (size_t i = 0; i < comparison->labels.count; i++)
		width = MAX(width, (int)strlen(comparison->labels.items[i]));
	text_addf(out, "%s%s%s", subject, *row->unit ? ", in " : "", row->unit);
	if (!streq(row->better, "neither"))
		text_addf(out, "; %s is better", row->better);
	text_addf(out, "%s\n  %-*s %5s %11s %11s %11s %11s %11s\n",
		  row->emulated ? " (emulated)" : "", width, "", "count", "min", "max", "mean",
		  "median", "deviation");
	for (size_t i = 0; i < comparison->labels.count; i++) {
		add_side(out, &row->sides[i], width);
		if (row_compares(row, i))
			add_change(out, &row->sides[i], width);
	}
	text_addf(out, "\n");
}

static void add_unjudged(struct text *out, const struct comparison *comparison)
{
	auto_text struct text rows = {};

	for_each_row(row, comparison)
		if (!row->judged && !is_constant(comparison, row))
			add_row(&rows, comparison, row);
	for_each_row(row, comparison) {
		auto_free char *subject = words_subject(row);

		if (!row->judged && is_constant(comparison, row))
			text_addf(&rows, "%s is %s in every run\n", subject,
				  words_number(row->sides[0].about.min).s);
	}
	if (rows.length)
		text_addf(out, "Shown, not judged\n\n%s\n", rows.data);
}

/* What matters most comes last, where a terminal leaves it in view. */
char *report_text(const struct comparison *comparison)
{
	auto_text struct text judged = {};
	auto_strv struct strv lines = {};
	struct text out = {};

	add_unjudged(&out, comparison);
	words_caveats(comparison, &lines);
	words_findings(comparison, &lines);
	for_each_row(row, comparison)
		if (row->judged)
			add_row(&judged, comparison, row);
	if (judged.length)
		text_addf(&out, "Judged\n\n%s", judged.data);
	else if (comparison->row_count)
		text_addf(
			&out,
			"No metric is judged: emulated times never are, and scenario.judge names the others.\n");
	for (size_t i = 0; i < lines.count; i++)
		text_addf(&out, "%s\n", lines.items[i]);
	return make_printable(text_steal(&out));
}
