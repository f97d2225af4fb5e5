// SPDX-License-Identifier: MIT
/* Sets a comparison beside the published POWER9 result, and says whether they agree. */
#include "report/show.h"
#include "report/table/tabulate.h"

/* In the order in which one figure's outweighs another's. */
enum agreement {
	AGREES,
	UNDECIDED,
	DIFFERS,
};

/* The read phase, from the mail that docs/power9.md cites. */
static const struct figure {
	const char *name, *metric;
	double before, after;
} figures[] = {
	{ "ops/sec", "read.ops_per_sec", 721586.10, 800210.12 },
	{ "average, ms", "read.latency_avg_ms", 0.12546, 0.11260 },
	{ "p50, ms", "read.latency_p50_ms", 0.08700, 0.08700 },
	{ "p99, ms", "read.latency_p99_ms", 0.28700, 0.24700 },
};

/* In percent. Its client's histogram had buckets of 8 us, which could hide that much of 87 us. */
#define UNSEEN_CHANGE 9

static double change_of(const struct figure *figure)
{
	return percent_of(figure->after - figure->before, figure->before);
}

/* The mail has one run a side, so only the direction and the rough size of a change are known. */
static enum agreement judge(const struct figure *figure, const struct side *base,
			    const struct side *side)
{
	double change = change_of(figure), mean = side->mean_change;
	double least = change ? fmin(change / 2, change * 2) : -UNSEEN_CHANGE;
	double most = change ? fmax(change / 2, change * 2) : UNSEEN_CHANGE;
	bool exact = MIN(base->about.count, side->about.count) > 1 &&
		     base->about.min == base->about.max && side->about.min == side->about.max;
	double low = exact ? mean : side->low, high = exact ? mean : side->high;

	if (high < least || low > most)
		return DIFFERS;
	if (!change)
		return low >= least && high <= most ? AGREES : UNDECIDED;
	return mean >= least && mean <= most && low * high > 0 ? AGREES : UNDECIDED;
}

static const struct row *find_row(const struct view *view, const char *metric)
{
	list_for_each(row, &view->comparison->rows)
		if (!*row->sweep && streq(row->metric, metric))
			return row->sides.items[view->after]->compared ? row : NULL;
	return NULL;
}

static enum agreement add_figure(struct grid *grid, const struct view *view,
				 const struct figure *figure, bool *emulated)
{
	static const char *const words[] = { "agrees", "unclear", "differs" };
	const struct row *row = find_row(view, figure->metric);
	struct strv *cells = grid_add_line(grid, figure->name);
	enum agreement agreement = UNDECIDED;
	const struct side *base, *side;

	strv_add_all(grid_add_line(grid, "  published"), show_number(figure->before).s,
		     show_number(figure->after).s, show_percent(change_of(figure)).s, "");
	if (!row || row->hidden) {
		strv_add_all(cells, "-", "-", "-", row ? "emulated" : "missing");
	} else {
		base = row->sides.items[0];
		side = row->sides.items[view->after];
		agreement = row->emulated ? UNDECIDED : judge(figure, base, side);
		strv_add_all(cells, show_number(base->about.mean).s,
			     show_number(side->about.mean).s, show_percent(side->mean_change).s,
			     row->emulated ? "emulated" : words[agreement]);
	}
	*emulated |= row && row->emulated;
	return agreement;
}

static bool is_published(const struct result *result)
{
	const struct named_text *setting =
		list_find(&result->scenario.settings, "scenario.published");

	return setting && !strcasecmp(setting->text, "power9");
}

static const struct result *first_result(const struct view *view, size_t place)
{
	return &label_first_run(view->comparison->labels.items[place], "")->result;
}

void tabulate_published(struct grids *grids, const struct view *view)
{
	static const char *const verdicts[] = {
		[AGREES] = "These runs agree with the published result.",
		[UNDECIDED] =
			"It is unclear whether these runs agree with the published result; more runs may tell.",
		[DIFFERS] = "These runs do not agree with the published result.",
	};
	const struct result *after = first_result(view, view->after);
	enum agreement whole = AGREES;
	bool emulated = false;
	struct grid *grid;

	if (!view->after || !is_published(first_result(view, 0)) || !is_published(after))
		return;
	grid = grid_new(grids, "The read phase, beside the published POWER9 result:");
	strv_add_all(grid_add_line(grid, ""), "before", "after", "change", "verdict");
	for (size_t i = 0; i < ARRAY_SIZE(figures); i++) {
		enum agreement agreement = add_figure(grid, view, &figures[i], &emulated);

		whole = MAX(whole, agreement);
	}
	if (emulated)
		text_addf(
			&grid->note,
			"These runs were emulated, so they can neither confirm nor refute the published result.");
	else
		text_addf(
			&grid->note,
			"%s A change agrees if it is significant, and from half to twice the published one. For p50 it must be within %d%%.",
			verdicts[whole], UNSEEN_CHANGE);
	if (after->differences.count)
		text_addf(
			&grid->note,
			" The set-up %sdiffers in %zu way%s, which the notes of kvmpress report list.",
			after->fitted ? "was scaled down, and " : "", after->differences.count,
			plural(after->differences.count));
}
