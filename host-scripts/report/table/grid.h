/* SPDX-License-Identifier: MIT */
/* A small table with a title, which a terminal, a mail, Markdown and HTML can all show. */
#ifndef REPORT_TABLE_GRID_H
#define REPORT_TABLE_GRID_H

#include "common/list.h"
#include "common/strv.h"
#include "common/text.h"

#define TERMINAL_WIDTH 80

/*
 * The first line has the columns' titles, and the first cell of a line is its name. A tab splits a
 * cell into two parts, each of which lines up with those above and below it.
 */
struct grid {
	char *title;
	LIST_OF(struct strv) lines;
	struct text note; /* sentences to show below it */
};

struct grids {
	LIST_OF(struct grid) all;
};

struct grid *grid_new(struct grids *grids, const char *format, ...) PRINTF(2, 3);
/* Returns the line's cells, of which @name is the first. Give all lines the same number. */
struct strv *grid_add_line(struct grid *grid, const char *name);

/* Columns that do not fit in @width go on below. An empty line follows each grid. */
void grids_to_text(struct text *out, const struct grids *grids, int width);
/* Calls @add_row for each line, unless there are only the titles. Its cells have no tabs. */
void grid_to_rows(struct text *out, const struct grid *grid,
		  void (*add_row)(struct text *out, const char *const *cells, bool titles));
void grids_free(struct grids *grids);

#define auto_grids __attribute__((cleanup(grids_free)))

#endif
