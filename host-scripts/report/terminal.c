// SPDX-License-Identifier: MIT
/* Writes a comparison as the text that kvmpress compare prints. */
#include "analysis/by-variant.h"
#include "report/report.h"
#include "report/table/tabulate.h"
#include "report/words.h"
#include "report/wrap.h"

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

static void add_observations(struct text *out, const struct comparison *comparison)
{
	auto_grids struct grids grids = {};

	if (comparison->options.patterns)
		return;
	for_each_view(view, comparison) {
		list_for_each(point, &comparison->samples->points)
			tabulate_profiles(&grids, &view, point->sweep, ALL_FUNCTIONS);
		tabulate_published(&grids, &view);
	}
	grids_to_text(out, &grids, TERMINAL_WIDTH);
}

/* What matters most comes last, where a terminal leaves it in view. */
static char *long_form(const struct comparison *comparison)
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
	add_observations(&out, comparison);
	if (judged.length)
		text_addf(&out, "Judged\n\n%s", judged.data);
	words_omissions(comparison, &lines);
	words_caveats(comparison, &lines);
	words_remarks(comparison, &lines);
	words_findings(comparison, &lines);
	show_lines(&out, "", &lines);
	return text_steal(&out);
}

static void add_view(struct text *out, const struct view *view)
{
	auto_grids struct grids grids = {};

	words_add_sides(out, view);
	tabulate_figures(&grids, view);
	tabulate_observations(&grids, view);
	grids_to_text(out, &grids, TERMINAL_WIDTH);
}

static char *short_form(const struct comparison *comparison)
{
	auto_strv struct strv remarks = {}, caveats = {};
	bool emulated = false;
	struct comparison spare;
	const struct comparison *shown = by_variant_if_shorter(&spare, comparison);
	struct text out = {};

	for_each_view(view, shown)
		add_view(&out, &view);
	comparison_free(&spare);
	list_for_each(row, &comparison->rows)
		emulated |= row->emulated && !row->hidden && (row->headline || row->probed);
	if (emulated)
		strv_add(&remarks, EMULATED_CAPTION);
	words_omissions(comparison, &remarks);
	words_remarks(comparison, &remarks);
	strv_for_each(line, &remarks)
		wrap_prose(&out, "", "%s", line);
	/* These have paths, which must stay whole. */
	words_caveats(comparison, &caveats);
	show_lines(&out, "", &caveats);
	return text_steal(&out);
}

char *report_text(const struct comparison *comparison)
{
	return make_printable(comparison->options.all ? long_form(comparison) :
							short_form(comparison));
}
