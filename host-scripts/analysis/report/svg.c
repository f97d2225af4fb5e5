// SPDX-License-Identifier: MIT
#include "analysis/report/svg.h"

#include <math.h>

#include "analysis/report/words.h"

enum {
	WIDTH = 880,
	HEIGHT = 190,
	LEFT = 80,
	RIGHT = 30,
	TOP = 10,
	BOTTOM = 40,
	LONGEST_NAME = 120
};

struct axis {
	double min, max, step;
};

json_t *plot_add_line(json_t *lines, size_t colour, const char *name)
{
	json_t *points = json_array();

	json_array_append_new(lines,
			      json_pack("{s:i, s:o, s:o}", "colour", (int)(colour % PLOT_COLOURS),
					"name", json_text(name), "points", points));
	return points;
}

void plot_add_point(json_t *points, double x, double y)
{
	json_array_append_new(points, json_real(x));
	json_array_append_new(points, json_real(y));
}

/* @at is even for an x, and odd for a y. */
static double coordinate(const struct plot *plot, const json_t *points, size_t at)
{
	double value = json_number_value(json_array_get(points, at));

	return at % 2 && plot->logarithmic ? log10(fmax(value, 1e-6)) : value;
}

static struct axis extent(const struct plot *plot, size_t first)
{
	struct axis axis = { INFINITY, -INFINITY };
	json_t *line;
	size_t i;

	json_array_foreach(plot->lines, i, line) {
		const json_t *points = json_object_get(line, "points");

		for (size_t at = first; at < json_array_size(points); at += 2) {
			axis.min = fmin(axis.min, coordinate(plot, points, at));
			axis.max = fmax(axis.max, coordinate(plot, points, at));
		}
	}
	return axis;
}

/* Widens it to about @ticks steps of 1, 2 or 5 times a power of ten, and of at least @least. */
static struct axis round_out(struct axis axis, double ticks, double least)
{
	double span = fmax(axis.max - axis.min, fabs(axis.max) * 1e-3),
	       rough = span > 1e-100 ? span / ticks : 1;
	double power = pow(10, floor(log10(rough))), times = rough / power;

	axis.step = fmax(power * (times > 5 ? 10 : times > 2 ? 5 : times > 1 ? 2 : 1), least);
	axis.min = floor(axis.min / axis.step) * axis.step;
	axis.max = fmax(ceil(axis.max / axis.step) * axis.step, axis.min + axis.step);
	return axis;
}

static double across(struct axis x, double value)
{
	return LEFT + (value - x.min) / (x.max - x.min) * (WIDTH - LEFT - RIGHT);
}

static double down(struct axis y, double value)
{
	return HEIGHT - BOTTOM - (value - y.min) / (y.max - y.min) * (HEIGHT - TOP - BOTTOM);
}

static int steps_of(struct axis axis)
{
	return (int)fmin(round((axis.max - axis.min) / axis.step), 200);
}

static void add_text(struct text *out, double x, double y, const char *anchor, const char *text)
{
	text_addf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
	add_markup(out, text);
	text_addf(out, "</text>");
}

static void draw_axes(struct text *out, const struct plot *plot, struct axis x, struct axis y)
{
	for (int i = 0; i <= steps_of(y); i++) {
		double value = y.min + i * y.step;
		auto_free char *tick =
			xasprintf("%.6g", plot->logarithmic ? pow(10, value) : value);

		text_addf(out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, down(y, value),
			  WIDTH - RIGHT);
		add_text(out, LEFT - 6, down(y, value) + 4, "end", tick);
	}
	for (int i = 0; !plot->x_names && i <= steps_of(x); i++) {
		auto_free char *tick = xasprintf("%g", x.min + i * x.step);

		add_text(out, across(x, x.min + i * x.step), HEIGHT - BOTTOM + 18, "middle", tick);
	}
	for (size_t i = 0; plot->x_names && i < plot->x_names->count; i++) {
		const char *name = plot->x_names->items[i];
		size_t room = MAX(LONGEST_NAME / plot->x_names->count, 4);
		/* The end of a path tells the most. */
		auto_free char *tick = strlen(name) > room ?
					       xasprintf("...%s", name + strlen(name) - room + 3) :
					       xstrdup(name);

		add_text(out, across(x, (double)i), HEIGHT - BOTTOM + 18, "middle", tick);
	}
	add_text(out, (LEFT + WIDTH - RIGHT) / 2.0, HEIGHT - 4, "middle", plot->x_title ?: "");
}

static void draw_line(struct text *out, const struct plot *plot, const json_t *line, struct axis x,
		      struct axis y)
{
	const json_t *points = json_object_get(line, "points");
	bool dots = plot->dots || json_array_size(points) == 2;

	text_addf(out, "<g class=\"c%d\"><title>", (int)json_get_count(line, "colour"));
	add_markup(out, json_get_text(line, "name"));
	text_addf(out, "</title>%s", dots ? "" : "<polyline points=\"");
	for (size_t at = 0; at + 1 < json_array_size(points); at += 2) {
		double left = across(x, coordinate(plot, points, at)),
		       top = down(y, coordinate(plot, points, at + 1));

		if (dots)
			text_addf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>", left, top);
		else
			text_addf(out, "%.1f,%.1f ", left, top);
	}
	text_addf(out, "%s</g>", dots ? "" : "\"/>");
}

void plot_draw(struct text *out, const struct plot *plot)
{
	struct axis x = extent(plot, 0), y = extent(plot, 1);
	json_t *line;
	size_t i;

	if (x.min > x.max)
		return;
	if (plot->x_names)
		x = (struct axis){ -0.5, (double)plot->x_names->count - 0.5 };
	else
		x = round_out((struct axis){ 0, fmax(x.max, plot->x_max) }, 10, 0);
	y.min = plot->dots || plot->logarithmic ? y.min : fmin(y.min, 0);
	y = round_out(y, 4, plot->logarithmic);
	text_addf(out, "<figure><figcaption>");
	add_markup(out, plot->title);
	text_addf(out, "</figcaption><svg viewBox=\"0 0 %d %d\" role=\"img\">", WIDTH, HEIGHT);
	draw_axes(out, plot, x, y);
	json_array_foreach(plot->lines, i, line)
		draw_line(out, plot, line, x, y);
	text_addf(out, "</svg></figure>\n");
}
