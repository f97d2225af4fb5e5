/* SPDX-License-Identifier: MIT */
/* One label beside the base, and the pieces from which the short forms' grids are made. */
#ifndef REPORT_TABLE_VIEW_H
#define REPORT_TABLE_VIEW_H

#include "analysis/comparison.h"
#include "report/table/grid.h"

/* A short form has room to say much about this many rows, and gives a grid this many lines. */
#define FEW_ROWS 10
#define MOST_GRID_LINES 16

struct view {
	const struct comparison *comparison;
	size_t after; /* the label's place; 0 if the base is the only one */
};

#define for_each_view(it, whole)                                    \
	for (struct view it = { whole, (whole)->labels.count > 1 }; \
	     (it).after < (whole)->labels.count; (it).after++)

/* Whether the reports have room, or were told, to say much about each headline. */
static inline bool is_told_in_full(const struct comparison *comparison)
{
	return comparison->options.all || comparison->headlines <= FEW_ROWS;
}

/* Shallow copies. */
typedef LIST_OF(struct row) row_list;

/* Rows, arranged by metric and point of a sweep, or by figure and phase. */
struct arrangement {
	struct strv lines, columns;
	const struct row **cells; /* line by line; NULL where there is no row */
	char *key;		  /* what the columns are values of; it may be empty */
};

/* These return false if there are too many rows. Free @arrangement in any case. */
bool arrange_by_point(struct arrangement *arrangement, const row_list *rows);
bool arrange_by_phase(struct arrangement *arrangement, const row_list *rows);
void arrangement_free(struct arrangement *arrangement);

#define auto_arrangement __attribute__((cleanup(arrangement_free)))

static inline const struct row *arranged(const struct arrangement *arrangement, size_t line,
					 size_t column)
{
	return arrangement->cells[line * arrangement->columns.count + column];
}

/* Adds the cell "BEFORE -> AFTER", or only "BEFORE" if there is one label. */
void view_add_pair(const struct view *view, struct strv *cells, const char *before,
		   const char *after);
/* The same with the means of @row, which may be NULL. What was not measured is "-". */
void view_add_means(const struct view *view, struct strv *cells, const struct row *row);
/* Whether any value of either side is other than 0. @row may be NULL. */
bool view_has_values(const struct view *view, const struct row *row);
/* Whether some label is found to differ from the base. */
bool has_changed(const struct row *row);
/* Whether @side, which is not the base's, changed, could not be tested, or upsets the gate. */
bool is_notable(const struct comparison *comparison, const struct row *row, struct side *side);

#endif
