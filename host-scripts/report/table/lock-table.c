// SPDX-License-Identifier: MIT
/* Makes one table of the metrics PHASE.mmu_lock.*, with a line for each holder and mode. */
#include "report/table/tabulate.h"

#define CONTENDED "contentions"

enum lock_column {
	TAKEN,
	HELD,
	WAITED,
	LOCK_COLUMNS
};

/* The last part of a metric's name starts with @prefix. Without a @line, the rest names that. */
static const struct lock_metric {
	const char *prefix, *line;
	enum lock_column column;
} lock_metrics[] = {
	{ "acquisitions", NULL, TAKEN }, { "held_", NULL, HELD },
	{ "waited_", NULL, WAITED },	 { "contentions", CONTENDED, TAKEN },
	{ "wait_", CONTENDED, WAITED },	 { "probe_cost_", "probe, a hold", HELD },
};

struct lock_line {
	char *name;	/* "PHASE: WHO, MODE" */
	size_t phase;	/* the length of its first part */
	bool of_holder; /* so that it should have every column */
	const struct row *rows[LOCK_COLUMNS];
};

struct locks {
	LIST_OF(struct lock_line) lines;
	const struct row *first;
	bool phases, counted, emulated; /* there are several; and what the times are */
	bool timed;			/* the times have their columns */
};

static void add_metric(struct locks *locks, const struct row *row, const char *rest,
		       const struct lock_metric *kind)
{
	int phase = (int)strcspn(row->metric, "."), who = (int)strcspn(rest, ".");
	const char *mode = rest + who + !!rest[who];
	auto_free char *holder = xasprintf("%.*s, %.*s", who, rest, (int)strcspn(mode, "."), mode);
	auto_free char *name = xasprintf("%.*s: %s", phase, row->metric, kind->line ?: holder);
	struct lock_line *line = list_get(&locks->lines, name);

	line->phase = (size_t)phase;
	line->of_holder = !kind->line;
	line->rows[kind->column] = row;
	locks->first = locks->first ?: row;
	locks->phases |= strncmp(locks->first->metric, row->metric, line->phase + 1) != 0;
	locks->timed |= kind->column != TAKEN;
	locks->counted |= row->counted;
	locks->emulated |= row->emulated;
}

static void add_row(struct locks *locks, const struct row *row)
{
	const char *rest = skip_prefix(strchrnul(row->metric, '.'), ".mmu_lock.");

	for (size_t i = 0; rest && i < ARRAY_SIZE(lock_metrics); i++)
		if (skip_prefix(strrchr(row->metric, '.') + 1, lock_metrics[i].prefix))
			add_metric(locks, row, rest, &lock_metrics[i]);
}

/* That there was no contention is a finding too. */
static bool is_shown(const struct view *view, const struct lock_line *line)
{
	bool shown = has_suffix(line->name, CONTENDED);

	for (size_t i = 0; i < LOCK_COLUMNS; i++)
		shown |= view_has_values(view, line->rows[i]);
	return shown;
}

static void add_line(struct grid *grid, const struct view *view, const struct lock_line *line,
		     const struct locks *locks)
{
	struct strv *cells =
		grid_add_line(grid, line->name + (locks->phases ? 0 : line->phase + 2));

	for (size_t i = 0; i < (locks->timed ? LOCK_COLUMNS : HELD); i++)
		if (line->rows[i] || line->of_holder)
			view_add_means(view, cells, line->rows[i]);
		else
			strv_add(cells, "");
}

static void add_grid(struct grids *grids, const struct view *view, const struct locks *locks)
{
	const struct row *first = locks->first;
	auto_free char *phase =
		xasprintf(" in phase %.*s", (int)strcspn(first->metric, "."), first->metric);
	const char *unit = locks->counted ? INSTRUCTIONS : locks->emulated ? "emulated us" : "us";
	struct grid *grid =
		grid_new(grids, "mmu_lock%s%s%s%s%s:", locks->phases ? "" : phase,
			 *first->sweep ? " at " : "", first->sweep,
			 locks->timed ? ", held and waited in " : "", locks->timed ? unit : "");
	struct strv *titles = grid_add_line(grid, view->after ? "(not judged)" : "");

	strv_add(titles, "acquisitions");
	if (locks->timed)
		strv_add_all(titles, "held", "waited");
	list_for_each(line, &locks->lines)
		if (is_shown(view, line))
			add_line(grid, view, line, locks);
}

void tabulate_locks(struct grids *grids, const struct view *view, const char *sweep)
{
	struct locks locks = { .timed = !view->comparison->hidden };

	list_for_each(row, &view->comparison->rows)
		if (row->probed && !row->hidden && streq(row->sweep, sweep))
			add_row(&locks, row);
	if (locks.first)
		add_grid(grids, view, &locks);
	list_for_each(line, &locks.lines)
		free(line->name);
	list_free(&locks.lines);
}
