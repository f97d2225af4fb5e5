/* SPDX-License-Identifier: MIT */
/* Plots. The page gives the classes c0, c1... their colours. */
#ifndef ANALYSIS_REPORT_SVG_H
#define ANALYSIS_REPORT_SVG_H

#include "common/json.h"
#include "common/text.h"

#define PLOT_COLOURS 8

struct plot {
	const char *title, *x_title;
	/* Of { colour, name, points: [X, Y, X, Y...] }. */
	json_t *lines;
	double x_max; /* at least; so that plots can share an axis */
	/* With names, these stand at x = 0, 1, 2... in place of numbers. */
	const struct strv *x_names;
	bool dots; /* in place of lines; the y axis then need not start at 0 */
	bool logarithmic;
};

/* Adds a line, and returns its list of points. */
json_t *plot_add_line(json_t *lines, size_t colour, const char *name);
void plot_add_point(json_t *points, double x, double y);
/* Adds nothing if it has no point. */
void plot_draw(struct text *out, const struct plot *plot);

#endif
