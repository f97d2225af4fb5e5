// SPDX-License-Identifier: MIT
/* Writes a comparison as the text that kvmpress compare prints. */

#include "analysis/report/report.h"
#include "analysis/report/words.h"

static bool is_constant(const struct row *row)
{
	double first = row->sides.items[0]->about.min;

	list_for_each(side, &row->sides)
		if (!side->about.count || side->about.min != first || side->about.max != first)
			return false;
	return row->sides.count > 1;
}

static void add_side(struct text *out, const struct side *side, int width)
{
	struct description about = side->about;
	const double values[] = { about.min, about.max, about.mean, about.median, about.deviation };

	text_addf(out, "  %-*s %5zu", width, side->label->name, about.count);
	for (size_t i = 0; about.count && i < ARRAY_SIZE(values); i++)
		text_addf(out, " %11s", show_number(values[i]).s);
	text_addf(out, "\n");
	if (side->compared)
		text_addf(out, "  %-*s %29s %11s %11s\n", width, "", "change",
			  show_percent(side->mean_change).s, show_percent(side->median_change).s);
	if (!isnan(side->p_mann_whitney))
		text_addf(out, "  %-*s   95%%: %s; p: Welch %s, Holm %s, Mann-Whitney %s\n", width,
			  "", show_interval(side).s, show_p(side->p_welch).s,
			  show_p(side->p_adjusted).s, show_p(side->p_mann_whitney).s);
}

static void add_row(struct text *out, const struct row *row)
{
	int width = 0;

	list_for_each(side, &row->sides)
		width = MAX(width, (int)strlen(side->label->name));
	text_addf(out, "%s%s%s", row->subject, *row->unit ? ", in " : "", row->unit);
	if (!streq(row->better, "neither"))
		text_addf(out, "; %s is better", row->better);
	text_addf(out, "%s\n  %-*s %5s %11s %11s %11s %11s %11s\n",
		  row->emulated ? " (emulated)" : "", width, "", "count", "min", "max", "mean",
		  "median", "deviation");
	list_for_each(side, &row->sides)
		add_side(out, side, width);
	text_addf(out, "\n");
}

/* What matters most comes last, where a terminal leaves it in view. */
char *report_text(const struct comparison *comparison)
{
	auto_text struct text varying = {}, constant = {}, judged = {};
	auto_strv struct strv lines = {};
	struct text out = {};

	list_for_each(row, &comparison->rows) {
		if (row->judged || !is_constant(row))
			add_row(row->judged ? &judged : &varying, row);
		else
			text_addf(&constant, "%s is %s in every run\n", row->subject,
				  show_number(row->sides.items[0]->about.min).s);
	}
	if (varying.length || constant.length)
		text_addf(&out, "Shown, not judged\n\n%s%s\n", text_str(&varying),
			  text_str(&constant));
	if (judged.length)
		text_addf(&out, "Judged\n\n%s", judged.data);
	else if (comparison->rows.count)
		text_addf(
			&out,
			"No metric is judged: emulated times never are, and scenario.judge names the others.\n");
	words_caveats(comparison, &lines);
	words_findings(comparison, &lines);
	show_lines(&out, "", &lines);
	return make_printable(text_steal(&out));
}
