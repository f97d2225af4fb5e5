// SPDX-License-Identifier: MIT
/* Sets each replay's refaults beside those of LRU and the optimum, and beside reclaim's work. */
#include "analysis/refault-means.h"
#include "report/show.h"
#include "report/table/tabulate.h"

#define MOST_GUESTS 8

struct cells {
	struct strv *line;
	const struct view *view;
	const char *sweep, *prefix;
};

static double mean_at(const struct cells *it, size_t place, const char *name)
{
	return label_mean(it->view->comparison->labels.items[place], it->sweep, it->prefix, name);
}

static void add_number(const struct cells *it, double value, const char *unit)
{
	if (isnan(value))
		strv_add(it->line, "-");
	else
		strv_addf(it->line, "%.0f%s", value, unit);
}

/* A cgroup counts its swap-outs only from Linux 6.13 on, and both sides need the same counter. */
static const char *swap_out_counter(const struct cells *it)
{
	const char *own = "cgroup.pswpout";

	return isnan(mean_at(it, 0, own) + mean_at(it, it->view->after, own)) ? "host.pswpout" :
										own;
}

static void add_work(const struct cells *it, const char *name, bool of_guest)
{
	double before = mean_at(it, 0, name), after = mean_at(it, it->view->after, name);

	if (of_guest)
		strv_add(it->line, "");
	else if (it->view->after)
		strv_add(it->line, show_percent(percent_of(after - before, before)).s);
	else
		add_number(it, after, "");
}

static void add_cells(const struct cells *it, bool of_guest, bool shares)
{
	size_t after = it->view->after;

	view_add_pair(it->view, it->line, show_short(mean_at(it, 0, REFAULTS)).s,
		      show_short(mean_at(it, after, REFAULTS)).s);
	if (!after) {
		add_number(it, mean_at(it, 0, REFAULTS "_hot"), "");
		add_number(it, mean_at(it, 0, REFAULTS "_cold"), "");
	}
	add_number(it, mean_at(it, after, REFAULTS "_lru"), "");
	add_number(it, mean_at(it, after, REFAULTS "_optimum"), "");
	if (!after)
		add_number(it, 100 * mean_at(it, 0, "kept_pages") / mean_at(it, 0, "pages"), "%");
	if (shares && of_guest)
		add_number(it, mean_at(it, after, MEMORY_SHARE), "%");
	else if (shares)
		strv_add(it->line, "");
	add_work(it, swap_out_counter(it), of_guest);
	add_work(it, "cgroup.pgscan", of_guest);
}

static void add_phase(struct grid *grid, const struct view *view, const char *sweep,
		      const char *phase, size_t guests)
{
	add_cells(&(struct cells){ grid_add_line(grid, phase), view, sweep, phase }, false,
		  guests > 1);
	for (size_t i = 0; guests > 1 && i < MIN(guests, MOST_GUESTS); i++) {
		auto_free char *prefix = xasprintf("%s.guest%zu", phase, i);

		add_cells(&(struct cells){ grid_add_line(grid, prefix), view, sweep, prefix }, true,
			  true);
	}
}

static struct grid *add_titles(struct grids *grids, const struct view *view, const char *sweep,
			       bool shares)
{
	struct grid *grid =
		grid_new(grids, "Refaults%s%s, and reclaim's work%s:", *sweep ? " at " : "", sweep,
			 view->after ? "" : " in pages");
	struct strv *titles = grid_add_line(grid, "");

	strv_add(titles, "refaults");
	if (!view->after)
		strv_add_all(titles, "hot", "cold");
	strv_add_all(titles, "LRU", "optimum", view->after ? NULL : "kept");
	strv_add_all(titles, shares ? "share" : NULL);
	strv_add_all(titles, "out", "scanned");
	text_addf(&grid->note, "LRU and the optimum are simulated at the size that was resident%s.",
		  view->after ? " after" : "");
	return grid;
}

void tabulate_refaults(struct grids *grids, const struct view *view, const char *sweep)
{
	const struct result *first = &samples_first_run(view->comparison->samples, sweep)->result;
	size_t guests = json_array_size(first->guests);
	auto_text struct text varying = {};
	struct grid *grid = NULL;
	bool some_repeat = false;

	list_for_each(phase, &first->phases) {
		const struct metric *refaults = result_metric(first, phase->name, REFAULTS);

		if (!phase_counts_refaults(phase))
			continue;
		grid = grid ?: add_titles(grids, view, sweep, guests > 1);
		add_phase(grid, view, sweep, phase->name, guests);
		some_repeat |= refaults && refaults->repeats;
		if (refaults && !refaults->repeats)
			text_addf(&varying, "%s%s", varying.length ? ", " : "", phase->name);
	}
	if (grid && varying.length)
		text_addf(&grid->note, " The counts%s%s differ from run to run.",
			  some_repeat ? " of " : "", some_repeat ? varying.data : "");
}
