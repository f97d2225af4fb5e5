// SPDX-License-Identifier: MIT
/* Lists the findings and caveats of a comparison, and the rows of its table. */
#include "report/words.h"

#include "report/summary/summary.h"
#include "report/wrap.h"

#define MOST_REASONS 3
#define MOST_NAMES 3

void words_findings(const struct comparison *comparison, struct strv *lines)
{
	list_for_each(contrast, &comparison->contrasts) {
		auto_free char *finding = show_finding(comparison, contrast);

		strv_add(lines, finding);
	}
}

/* The widest range of one label's values of a judged metric, in percent of their mean. */
static double widest_range(const struct comparison *comparison)
{
	double widest = 0;

	list_for_each(row, &comparison->rows)
		list_for_each(side, &row->sides)
			if (row->judged)
				widest = fmax(widest, percent_of(side->about.max - side->about.min,
								 side->about.mean));
	return widest;
}

static void add_enough(const struct comparison *comparison, struct strv *lines)
{
	size_t enough = comparison_runs_enough(comparison);
	double range = widest_range(comparison);
	auto_free char *within = xasprintf("to within %.1f%%", ceil(range * 10 - 1e-6) / 10);

	if (enough)
		strv_addf(
			lines,
			"The runs agree %s, so %zu runs a side are enough to see a change of %g%%.",
			range > 1e-6 ? within : "exactly", enough, comparison->interest);
}

static void add_too_few(const struct comparison *comparison, struct strv *lines)
{
	const struct contrast *most = NULL;

	list_for_each(contrast, &comparison->contrasts)
		if (contrast->side->runs_needed > (most ? most->side->runs_needed : 0))
			most = contrast;
	if (most)
		strv_addf(lines, "Too few runs: a change of %.3g%% in %s takes %s %zu a side.",
			  fmax(fabs(most->side->mean_change), comparison->interest),
			  most->row->subject,
			  most->side->runs_needed < MOST_RUNS ? "about" : "at least",
			  most->side->runs_needed);
}

void words_remarks(const struct comparison *comparison, struct strv *lines)
{
	const struct strv *patterns = comparison->options.patterns;
	auto_free char *given = patterns ? strv_join(patterns) : NULL;

	if (given)
		strv_addf(
			lines,
			"The metrics were chosen afterwards, with --metric %s. A choice made after seeing the data weakens the p-values.",
			given);
	if (comparison->counted)
		strv_add(lines, COUNTED_CAPTION);
	add_enough(comparison, lines);
	add_too_few(comparison, lines);
}

/* The user who asked for a metric by --metric is told where it went. */
static void add_hidden(const struct comparison *comparison, struct strv *lines)
{
	auto_text struct text names = {};
	size_t count = 0;

	list_for_each(metric, &comparison->samples->metrics)
		if (comparison->options.patterns && metric->chosen && metric->emulated &&
		    count++ < MOST_NAMES)
			text_addf(&names, "%s%s", count > 1 ? ", " : " (", metric->name);
	if (count > MOST_NAMES)
		text_addf(&names, " and %zu more", count - MOST_NAMES);
	strv_addf(lines, "Emulated times are left out%s%s; --all shows them.", text_str(&names),
		  count ? ")" : "");
}

void words_omissions(const struct comparison *comparison, struct strv *lines)
{
	bool unjudged = comparison->labels.count > 1 && !comparison->contrasts.count;

	if (comparison->hidden)
		add_hidden(comparison, lines);
	if (unjudged && comparison->emulated)
		strv_add(
			lines,
			"No metric is judged, and emulated times never are. For a verdict, choose a counter with --metric, or run on real hardware.");
	else if (unjudged)
		strv_add(lines, "No metric is judged. Name some with --metric or scenario.judge.");
}

void words_reasons(const struct comparison *comparison, const struct verdict *verdict,
		   struct strv *lines)
{
	size_t count = verdict->reasons.count;
	size_t shown = comparison->options.all || count <= MOST_REASONS ? count : MOST_REASONS - 1;

	for (size_t i = 0; i < shown; i++)
		strv_add(lines, verdict->reasons.items[i]);
	if (shown < count)
		strv_addf(lines, "and %zu more reasons, which --all lists", count - shown);
}

static void add_side(const struct comparison *comparison, struct strv *lines, const char *title,
		     size_t place)
{
	const char *label = comparison->labels.items[place]->name;
	size_t runs = 0, left_out = 0;
	auto_free char *more = NULL;

	list_for_each(row, &comparison->rows)
		runs = MAX(runs, row->sides.items[place]->about.count);
	list_for_each(run, &comparison->samples->left_out)
		left_out += streq(run->label, label);
	more = xasprintf(", and %zu left out", left_out);
	strv_addf(lines, "%s%s (%zu run%s%s)", title, label, runs, plural(runs),
		  left_out ? more : "");
}

void words_sides(const struct view *view, struct strv *lines)
{
	add_side(view->comparison, lines, view->after ? "Before: " : "", 0);
	if (view->after)
		add_side(view->comparison, lines, "After:  ", view->after);
}

void words_add_sides(struct text *out, const struct view *view)
{
	auto_strv struct strv sides = {};

	words_sides(view, &sides);
	strv_for_each(line, &sides)
		wrap_prose(out, "", "%s", line);
	text_addf(out, "\n");
}

void words_caveats(const struct comparison *comparison, struct strv *lines)
{
	list_for_each(run, &comparison->samples->left_out)
		strv_addf(lines, "left out: %s (%s): %s", run->path, run->verdict, run->reason);
	strv_for_each(warning, &comparison->samples->warnings)
		strv_addf(lines, "warning: %s", warning);
}

char *words_outcome(const struct comparison *comparison, const struct outcome *outcome)
{
	auto_free char *ending = summary_verdict(outcome, &outcome->verdict.reasons);
	auto_strv struct strv caveats = {};
	struct text out = {};

	words_remarks(comparison, &caveats);
	words_caveats(comparison, &caveats);
	show_lines(&out, "", &caveats);
	text_addf(&out, "%s", ending);
	return text_steal(&out);
}

static void list_cells(const struct row *row, const struct side *side, struct strv *cells)
{
	strv_addf(cells, "%s%s%s", row->subject, *row->unit ? ", " : "", row->unit);
	strv_add(cells, side->label->name);
	strv_addf(cells, "%zu", side->about.count);
	strv_add_all(cells, show_number(side->about.mean).s, show_number(side->about.deviation).s);
	if (side->compared)
		strv_add_all(cells, show_percent(side->mean_change).s, show_interval(side).s,
			     show_p(side->p_adjusted).s, show_judgement(row, side));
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

			if (!side->about.count || row->hidden || (only_headlines && !row->headline))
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
