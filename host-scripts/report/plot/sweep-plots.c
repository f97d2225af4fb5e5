// SPDX-License-Identifier: MIT
/* Plots metrics against the points of a sweep, with a line for each label. */
#include "report/plot/plots.h"
#include "report/table/view.h"

static bool is_ever_other_than_0(const struct row *row)
{
	list_for_each(side, &row->sides)
		if (side->about.count && (side->about.min != 0 || side->about.max != 0))
			return true;
	return false;
}

static void plot_metric(struct text *out, const struct comparison *comparison,
			const struct arrangement *all, size_t line, const struct row *about)
{
	struct plot plot = { all->key };

	strv_concat(&plot.x_names, &all->columns);
	list_for_each(label, &comparison->labels) {
		plot_add_line(&plot, label->place, label->name);
		for (size_t x = 0; x < all->columns.count; x++) {
			const struct row *row = arranged(all, line, x);

			if (row && row->sides.items[label->place]->about.count)
				plot_add_point(&plot, (double)x,
					       row->sides.items[label->place]->about.mean);
		}
	}
	plot_finish(out, &plot, about->emulated, "Mean at each point: %s%s%s", about->metric,
		    *about->unit ? ", " : "", about->unit);
}

/* Returns a row of the metric that makes it worth a plot, or NULL. */
static const struct row *find_reason(const struct arrangement *all, size_t line, bool few)
{
	for (size_t x = 0; x < all->columns.count; x++) {
		const struct row *row = arranged(all, line, x);

		if (row && (row->headline ? few || has_changed(row) : is_ever_other_than_0(row)))
			return row;
	}
	return NULL;
}

void plots_of_sweep(struct text *out, const struct comparison *comparison)
{
	bool few = comparison->headlines <= MOST_GRID_LINES * comparison->samples->points.count;
	auto_arrangement struct arrangement all = {};
	row_list rows = {};

	list_for_each(row, &comparison->rows)
		if (row->headline || (row->probed && !row->hidden))
			*list_add(&rows) = *row;
	if (arrange_by_point(&all, &rows) && all.columns.count > 1) {
		for (size_t i = 0; i < all.lines.count; i++) {
			const struct row *row = find_reason(&all, i, few);

			if (row)
				plot_metric(out, comparison, &all, i, row);
		}
	}
	list_free(&rows);
}
