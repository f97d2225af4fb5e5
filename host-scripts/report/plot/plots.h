/* SPDX-License-Identifier: MIT */
/* Plots of lines or dots, to whose classes c0, c1 and so on the page gives colours. */
#ifndef REPORT_PLOT_PLOTS_H
#define REPORT_PLOT_PLOTS_H

#include "analysis/comparison.h"

#define PLOT_COLOURS 8

struct plot_point {
	double x, y;
};

struct plot_line {
	const char *name;
	size_t colour;
	bool marked, dashed; /* its points get dots; and it is dashed, with rings for those */
	LIST_OF(struct plot_point) points;
};

/* A named stretch of the x axis. */
struct plot_span {
	char *name;
	size_t row, colour;
	double from, to;
};

typedef LIST_OF(struct plot_span) span_list;

struct plot {
	const char *x_title;
	struct strv x_names; /* if there are any, they stand at x = 0, 1, 2... for the numbers */
	double x_max;	     /* otherwise the axis goes from 0 to this, the greatest x */
	bool dots;	     /* in place of lines; the y axis then need not start at 0 */
	bool logarithmic, tall;
	LIST_OF(struct plot_line) lines;
	const span_list *spans; /* drawn as bars above the plot; may be NULL */
};

struct plot_line *plot_add_line(struct plot *plot, size_t colour, const char *name);
/* Extends the line that was added last. */
void plot_add_point(struct plot *plot, double x, double y);
/* Draws it, unless it has no point, under a formatted title, and frees it. */
void plot_finish(struct text *out, struct plot *plot, bool emulated, const char *format, ...)
	PRINTF(4, 5);

/*
 * For one point of a sweep: the guests' throughput and latency over time, above the host's swapping
 * and aging, with the phases marked; the latency distribution of each measured load; and each run
 * as a dot. A counted clock has no plots over time, and of many headlines only a few that changed
 * get their dots. Where emulated times are hidden, so are the plots of throughput and latency.
 */
void plots_of_point(struct text *out, const struct comparison *comparison, const char *sweep);
/* The headlines, and what was probed and is not always 0. Nothing unless there are two points. */
void plots_of_sweep(struct text *out, const struct comparison *comparison);
/* For each list that was replayed: its miss ratio against the memory kept, at all points. */
void plots_of_misses(struct text *out, const struct comparison *comparison);

#endif
