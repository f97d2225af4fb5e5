// SPDX-License-Identifier: MIT
/* Shows what probes and drivers measured, before beside after, without judging it. */
#include "report/table/tabulate.h"

/* The table of the lock has the rest. A sweep shows that for one point, and the waits for all. */
static bool belongs(const struct view *view, const struct row *row, bool sweep)
{
	const char *lock = skip_prefix(strchrnul(row->metric, '.'), ".mmu_lock.");

	if (!row->probed || row->headline || row->hidden)
		return false;
	return !lock || (sweep && (streq(lock, "contentions") || strstr(lock, "wait")) &&
			 (!strchr(lock, '.') || view_has_values(view, row)));
}

/* A metric that belongs at one point is shown at all of them. */
static void collect(const struct view *view, row_list *rows, bool sweep)
{
	auto_json json_t *wanted = json_object();

	list_for_each(row, &view->comparison->rows)
		if (belongs(view, row, sweep))
			json_object_set_new_nocheck(wanted, row->metric, json_true());
	list_for_each(row, &view->comparison->rows)
		if (json_object_get(wanted, row->metric))
			*list_add(rows) = *row;
}

/* The length of "PHASE." if all of @names start with the same, and otherwise 0. */
static size_t common_phase(const struct strv *names)
{
	const char *first = strv_first(names) ?: "";
	size_t length = strcspn(first, ".") + 1;

	strv_for_each(name, names)
		if (strncmp(name, first, length) != 0)
			return 0;
	return length;
}

/* Of a long sweep, a short form has room for the pairs of the first, middle and last point. */
static bool is_shown(const struct view *view, const struct arrangement *all, size_t column)
{
	size_t count = all->columns.count;

	return !view->after || view->comparison->options.all ||
	       view->comparison->samples->points.count <= 3 || column == 0 || column == count / 2 ||
	       column == count - 1;
}

static void add_line(struct grid *grid, const struct view *view, const struct arrangement *all,
		     size_t line, size_t skip)
{
	struct strv *cells = grid_add_line(grid, all->lines.items[line] + skip);

	for (size_t i = 0; i < all->columns.count; i++)
		if (is_shown(view, all, i))
			view_add_means(view, cells, arranged(all, line, i));
}

static void add_grid(struct grids *grids, const struct view *view, const struct arrangement *all,
		     size_t skip)
{
	size_t most = view->comparison->options.all ? SIZE_MAX : MOST_GRID_LINES;
	struct grid *grid =
		grid_new(grids, "Aging and probes%s%.*s%s%s, not judged:", skip ? " in phase " : "",
			 skip ? (int)skip - 1 : 0, strv_first(&all->lines),
			 *all->key ? ", by " : "", all->key);
	struct strv *titles = grid_add_line(grid, "");

	for (size_t i = 0; i < all->columns.count; i++)
		if (is_shown(view, all, i))
			strv_add(titles, all->columns.items[i]);
	for (size_t i = 0; i < MIN(all->lines.count, most); i++)
		add_line(grid, view, all, i, skip);
	if (all->lines.count > most || titles->count <= all->columns.count)
		text_addf(&grid->note, "compare --all lists the other %s.",
			  all->lines.count > most ? "metrics" : "points");
}

void tabulate_probes(struct grids *grids, const struct view *view)
{
	bool sweep = view->comparison->samples->points.count > 1;
	auto_arrangement struct arrangement all = {};
	row_list rows = {};

	collect(view, &rows, sweep);
	if ((sweep ? arrange_by_point : arrange_by_phase)(&all, &rows))
		add_grid(grids, view, &all, sweep ? common_phase(&all.lines) : 0);
	else if (rows.count)
		text_addf(&grid_new(grids, "Aging and probes")->note,
			  "The probes have %zu metrics; see compare --all.", rows.count);
	list_free(&rows);
}

void tabulate_observations(struct grids *grids, const struct view *view)
{
	const struct samples *samples = view->comparison->samples;
	const char *last;

	if (view->comparison->options.patterns || !samples->points.count)
		return;
	last = samples->points.items[samples->points.count - 1]->sweep;
	tabulate_probes(grids, view);
	tabulate_refaults(grids, view, last);
	tabulate_locks(grids, view, last);
	tabulate_profiles(grids, view, last, FEW_FUNCTIONS);
	tabulate_published(grids, view);
}
