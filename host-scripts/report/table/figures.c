// SPDX-License-Identifier: MIT
/* Fits the headlines of a comparison on one screen, and hides none that needs attention. */
#include <stdio.h>

#include "report/show.h"
#include "report/table/tabulate.h"

#define MOST_PHASES 8 /* as columns */

/* The verdicts in the order of the tally, and their marks in a cell. */
static const char *const marks[][2] = { { "worse", "!" },   { "better", "*" }, { "changed", "~" },
					{ "unclear", "?" }, { "same", "" },    { "missing", "" } };

struct figures {
	const struct view *view;
	row_list rows;
	const char *unit; /* NULL unless all rows have the same */
	struct grid *grid;
	size_t hidden;
};

static struct side *after_of(const struct figures *figures, const struct row *row)
{
	return row->sides.items[figures->view->after];
}

static bool must_show(const struct figures *figures, const struct row *row)
{
	const struct comparison *comparison = figures->view->comparison;

	return row && (!figures->view->after || comparison->options.patterns ||
		       is_notable(comparison, row, after_of(figures, row)));
}

/* If nothing is judged, then nothing must be shown, and the first few stand for the rest. */
static bool has_room(const struct figures *figures)
{
	return !figures->view->comparison->contrasts.count &&
	       figures->grid->lines.count <= MOST_GRID_LINES;
}

static void collect(struct figures *figures, const struct view *view)
{
	*figures = (struct figures){ view };
	list_for_each(row, &view->comparison->rows) {
		if (!row->headline)
			continue;
		if (!figures->rows.count)
			figures->unit = *row->unit ? row->unit : NULL;
		else if (figures->unit && !streq(figures->unit, row->unit))
			figures->unit = NULL;
		*list_add(&figures->rows) = *row;
	}
}

static void start_grid(struct figures *figures, struct grids *grids, const char *what,
		       const char *key)
{
	figures->grid = grid_new(grids, "%s%s%s%s%s:", what, figures->unit ? ", in " : "",
				 figures->unit ?: "", *key ? ", by " : "", key);
}

static void add_listed(struct figures *figures, const struct row *row)
{
	bool plain = figures->unit || !*row->unit || has_suffix(row->metric, row->unit);
	auto_free char *name = xasprintf(plain ? "%s%.0s" : "%s (%s)", row->subject, row->unit);
	struct strv *cells = grid_add_line(figures->grid, name);
	const struct side *side = after_of(figures, row);

	strv_add(cells, show_short(row->sides.items[0]->about.mean).s);
	if (figures->view->after)
		strv_add_all(cells, show_short(side->about.mean).s,
			     show_percent(side->mean_change).s, show_interval(side).s,
			     show_judgement(row, side));
}

static void make_list(struct figures *figures, struct grids *grids, bool fold)
{
	struct strv *titles;

	start_grid(figures, grids, "Means", "");
	titles = grid_add_line(figures->grid, "");
	if (figures->view->after)
		strv_add_all(titles, "before", "after", "change", "95% interval", "verdict");
	else
		strv_add(titles, "mean");
	list_for_each(row, &figures->rows)
		if (fold && !has_room(figures) && !must_show(figures, row))
			figures->hidden++;
		else
			add_listed(figures, row);
}

/* At most five characters, unless the change is enormous. */
static struct formatted short_change(const struct side *side)
{
	double change = side->mean_change;
	struct formatted out;

	if (side->same)
		return (struct formatted){ "same" };
	if (!side->about.count)
		return (struct formatted){ "-" };
	if (isnan(change))
		snprintf(out.s, sizeof(out.s), "to %.20s", show_short(side->about.mean).s);
	else if (change >= 999.5)
		snprintf(out.s, sizeof(out.s), "x%.20s", show_short(1 + change / 100).s);
	else
		snprintf(out.s, sizeof(out.s), fabs(change) < 9.95 ? "%+.1f%%" : "%+.0f%%", change);
	return out;
}

static const char *mark_of(const struct row *row, const struct side *side)
{
	for (size_t i = 0; i < ARRAY_SIZE(marks); i++)
		if (streq(marks[i][0], show_judgement(row, side)))
			return marks[i][1];
	return "";
}

static void add_cell(const struct figures *figures, struct strv *cells, const struct row *row)
{
	struct formatted before = show_short(row ? row->sides.items[0]->about.mean : NAN);

	if (!row)
		strv_add(cells, "");
	else if (!figures->view->after)
		strv_add(cells, before.s);
	else
		strv_addf(cells, "%s\t%s%1s", before.s, short_change(after_of(figures, row)).s,
			  mark_of(row, after_of(figures, row)));
}

static void add_arranged(struct figures *figures, const struct arrangement *all, size_t line)
{
	bool shown = all->lines.count <= MOST_GRID_LINES || has_room(figures);
	struct strv *cells;

	for (size_t i = 0; i < all->columns.count; i++)
		shown |= must_show(figures, arranged(all, line, i));
	cells = shown ? grid_add_line(figures->grid, all->lines.items[line]) : NULL;
	for (size_t i = 0; i < all->columns.count; i++)
		if (shown)
			add_cell(figures, cells, arranged(all, line, i));
		else
			figures->hidden += !!arranged(all, line, i);
}

/* Returns false if cells would save too few lines, unless they are @wanted anyway. */
static bool make_cells(struct figures *figures, struct grids *grids, bool wanted)
{
	bool sweep = figures->view->comparison->samples->points.count > 1;
	auto_arrangement struct arrangement all = {};

	if (!(sweep ? arrange_by_point : arrange_by_phase)(&all, &figures->rows) ||
	    (!wanted && 2 * all.lines.count > figures->rows.count) ||
	    (!sweep && all.columns.count > MOST_PHASES))
		return false;
	start_grid(figures, grids,
		   figures->view->after ? "The mean before and its change" : "Figures", all.key);
	strv_concat(grid_add_line(figures->grid, ""), &all.columns);
	for (size_t i = 0; i < all.lines.count; i++)
		add_arranged(figures, &all, i);
	return true;
}

static void add_tally(const struct figures *figures, bool marked)
{
	struct text *note = &figures->grid->note;

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		size_t count = 0;

		list_for_each(row, &figures->rows)
			count += streq(show_judgement(row, after_of(figures, row)), marks[i][0]);
		if (count)
			text_addf(note, "%s%zu %s", note->length ? ", " : "Judged: ", count,
				  marks[i][0]);
		if (count && marked && *marks[i][1])
			text_addf(note, " (%s)", marks[i][1]);
	}
	if (note->length)
		text_addf(note, ".");
}

static void finish(struct figures *figures, bool marked)
{
	struct text *note = &figures->grid->note;

	if (figures->view->after && (marked || figures->hidden))
		add_tally(figures, marked);
	if (figures->hidden)
		text_addf(note,
			  "%s%zu figure%s showed no clear change; compare --all lists every one.",
			  note->length ? " " : "", figures->hidden, plural(figures->hidden));
	list_free(&figures->rows);
}

/* @count is the number of lines that a list would have. */
static void make(struct figures *figures, struct grids *grids, size_t count, bool fold)
{
	bool cells = count > FEW_ROWS && make_cells(figures, grids, false);

	if (!cells)
		make_list(figures, grids, fold);
	finish(figures, cells);
}

void tabulate_figures(struct grids *grids, const struct view *view)
{
	struct figures figures;

	collect(&figures, view);
	make(&figures, grids, figures.rows.count, figures.rows.count > MOST_GRID_LINES);
}

void tabulate_changes(struct grids *grids, const struct view *view)
{
	struct figures figures;
	size_t count = 0;

	collect(&figures, view);
	list_for_each(row, &figures.rows)
		count += must_show(&figures, row);
	make(&figures, grids, count, true);
}

void tabulate_figures_by_point(struct grids *grids, const struct view *view)
{
	struct figures figures;

	collect(&figures, view);
	if (make_cells(&figures, grids, true))
		finish(&figures, true);
	else
		list_free(&figures.rows);
}
