// SPDX-License-Identifier: MIT
/* Arranges the rows of a comparison in two dimensions, and makes the cells that grids share. */
#include "report/table/view.h"

#include "analysis/gate-contrast.h"
#include "report/show.h"

/* Names are searched one by one, and there may be as many cells as the square of this. */
#define MOST_ARRANGED 2000

static size_t place_of(struct strv *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (streq(names->items[i], name))
			return i;
	strv_add(names, name);
	return names->count - 1;
}

/* Returns the row's index among the cells, which is right once all columns are known. */
static size_t place_row(struct arrangement *arrangement, const struct row *row, bool by_phase)
{
	size_t length = strcspn(row->metric, ".");
	auto_free char *phase = xasprintf("%.*s", (int)length, row->metric);
	const char *figure = row->metric + length + !!row->metric[length];
	size_t column = place_of(&arrangement->columns, by_phase ? phase : row->sweep);

	return place_of(&arrangement->lines, by_phase ? figure : row->metric) *
		       arrangement->columns.count +
	       column;
}

static bool arrange(struct arrangement *arrangement, const row_list *rows, bool by_phase)
{
	*arrangement = (struct arrangement){ .key = xstrdup("") };
	if (!rows->count || rows->count > MOST_ARRANGED)
		return false;
	list_for_each(row, rows)
		place_row(arrangement, row, by_phase);
	arrangement->cells =
		xcalloc(arrangement->lines.count * arrangement->columns.count, sizeof(void *));
	list_for_each(row, rows)
		arrangement->cells[place_row(arrangement, row, by_phase)] = row;
	return true;
}

/* If all points are KEY=VALUE with one key, only the values stay. */
static void take_key(struct arrangement *arrangement)
{
	const char *first = strv_first(&arrangement->columns) ?: "";
	size_t length = strcspn(first, "=");

	strv_for_each(column, &arrangement->columns)
		if (!first[length] || strncmp(column, first, length + 1) != 0)
			return;
	free(arrangement->key);
	arrangement->key = xasprintf("%.*s", (int)length, first);
	strv_for_each(column, &arrangement->columns)
		memmove(column, column + length + 1, strlen(column) - length);
}

bool arrange_by_point(struct arrangement *arrangement, const row_list *rows)
{
	if (!arrange(arrangement, rows, false))
		return false;
	take_key(arrangement);
	return true;
}

bool arrange_by_phase(struct arrangement *arrangement, const row_list *rows)
{
	return arrange(arrangement, rows, true);
}

void arrangement_free(struct arrangement *arrangement)
{
	strv_free(&arrangement->lines);
	strv_free(&arrangement->columns);
	free(arrangement->cells);
	free(arrangement->key);
}

void view_add_pair(const struct view *view, struct strv *cells, const char *before,
		   const char *after)
{
	if (view->after)
		strv_addf(cells, "%s ->\t%s", before, after);
	else
		strv_add(cells, before);
}

void view_add_means(const struct view *view, struct strv *cells, const struct row *row)
{
	view_add_pair(view, cells, show_short(row ? row->sides.items[0]->about.mean : NAN).s,
		      show_short(row ? row->sides.items[view->after]->about.mean : NAN).s);
}

static bool has_values(const struct side *side)
{
	return side->about.count && (side->about.min != 0 || side->about.max != 0);
}

bool view_has_values(const struct view *view, const struct row *row)
{
	return row &&
	       (has_values(row->sides.items[0]) || has_values(row->sides.items[view->after]));
}

bool has_changed(const struct row *row)
{
	list_for_each(side, &row->sides)
		if (side->judgement != UNCLEAR)
			return true;
	return false;
}

bool is_notable(const struct comparison *comparison, const struct row *row, struct side *side)
{
	const struct contrast contrast = { row, row->sides.items[0], side };
	double gate = comparison->options.gate;

	return row->judged && (side->judgement != UNCLEAR || isnan(side->p_adjusted) ||
			       (gate >= 0 && gate_contrast(&contrast, gate) == STATUS_INVALID));
}
