// SPDX-License-Identifier: MIT
/* Chooses a plot's axes, and draws it as SVG. */
#include "report/plot/plots.h"
#include "report/words.h"

#define WIDTH 880
#define HEIGHT 190
#define LEFT 80
#define RIGHT 30
#define TOP 10
#define BOTTOM 40
#define BAR 12 /* the height of a row of spans */
#define LONGEST_NAME 120

struct axis {
	double min, max, step;
};

struct plot_line *plot_add_line(struct plot *plot, size_t colour, const char *name)
{
	struct plot_line *line = list_add(&plot->lines);

	*line = (struct plot_line){ name, colour % PLOT_COLOURS };
	return line;
}

void plot_add_point(struct plot *plot, double x, double y)
{
	struct plot_line *line = plot->lines.items[plot->lines.count - 1];

	plot->x_max = fmax(plot->x_max, x);
	y = plot->logarithmic ? log10(fmax(y, 1e-6)) : y;
	*list_add(&line->points) = (struct plot_point){ x, y };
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

static int height_of(const struct plot *plot)
{
	return plot->tall ? 2 * HEIGHT : HEIGHT;
}

static double down(const struct plot *plot, struct axis y, double value)
{
	return height_of(plot) - BOTTOM -
	       (value - y.min) / (y.max - y.min) * (height_of(plot) - TOP - BOTTOM);
}

static int steps_of(struct axis axis)
{
	return (int)fmin(round((axis.max - axis.min) / axis.step), 200);
}

static PRINTF(5, 6) void add_text(struct text *out, double x, double y, const char *anchor,
				  const char *format, ...)
{
	auto_free char *text = FORMAT_ARGS(format);

	text_addf(out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"", x, y, anchor);
	add_markup(out, ">", text, "</text>");
}

static void draw_axes(struct text *out, const struct plot *plot, struct axis x, struct axis y)
{
	const double below = height_of(plot) - BOTTOM + 18;

	for (int i = 0; i <= steps_of(y); i++) {
		double value = y.min + i * y.step, top = down(plot, y, value);

		text_addf(out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, top,
			  WIDTH - RIGHT);
		add_text(out, LEFT - 6, top + 4, "end", "%.6g",
			 plot->logarithmic ? pow(10, value) : value);
	}
	for (int i = 0; !plot->x_names.count && i <= steps_of(x); i++)
		add_text(out, across(x, i * x.step), below, "middle", "%g", i * x.step);
	for (size_t i = 0; i < plot->x_names.count; i++) {
		const char *name = plot->x_names.items[i];
		size_t width = MAX(LONGEST_NAME / plot->x_names.count, 4);
		/* A long name keeps its end, which in a path tells the most. */
		size_t cut = strlen(name) > width ? strlen(name) - width + 3 : 0;

		add_text(out, across(x, (double)i), below, "middle", "%s%s", cut ? "..." : "",
			 name + cut);
	}
	add_text(out, (LEFT + WIDTH - RIGHT) / 2.0, height_of(plot) - 4, "middle", "%s",
		 plot->x_title);
}

static void draw_line(struct text *out, const struct plot *plot, const struct plot_line *line,
		      struct axis x, struct axis y)
{
	bool dots = plot->dots || line->points.count == 1;

	text_addf(out, "<g class=\"c%zu%s\">", line->colour, line->dashed ? " dashed" : "");
	add_markup(out, "<title>", line->name, "</title>");
	if (!dots) {
		text_addf(out, "<polyline points=\"");
		list_for_each(point, &line->points)
			text_addf(out, "%.1f,%.1f ", across(x, point->x), down(plot, y, point->y));
		text_addf(out, "\"/>");
	}
	list_for_each(point, &line->points)
		if (dots || line->marked)
			text_addf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"4\"/>",
				  across(x, point->x), down(plot, y, point->y));
	text_addf(out, "</g>");
}

/* The inner svg cuts off a name that is too long for its bar. */
static void draw_span(struct text *out, const struct plot_span *span, struct axis x, int top)
{
	double left = across(x, span->from), width = across(x, span->to) - left;
	int y = top + (int)span->row * BAR;

	text_addf(out, "<g class=\"span c%zu\">", span->colour % PLOT_COLOURS);
	add_markup(out, "<title>", span->name, "</title>");
	text_addf(out, "<path d=\"M%.1f %dV%d\"/>", left, y, HEIGHT - BOTTOM);
	text_addf(out, "<svg x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\">", left, y, width,
		  BAR - 1);
	text_addf(out, "<rect width=\"100%%\" height=\"100%%\"/>");
	add_text(out, 3, BAR - 3, "start", "%s", span->name);
	text_addf(out, "</svg></g>");
}

static void draw(struct text *out, const struct plot *plot, const char *title, bool emulated)
{
	struct axis x = { 0, plot->x_max }, y = { INFINITY, -INFINITY };
	const span_list *spans = plot->spans ?: &(span_list){};
	int top = 0;

	list_for_each(line, &plot->lines)
		list_for_each(point, &line->points)
			y = (struct axis){ fmin(y.min, point->y), fmax(y.max, point->y) };
	if (y.min > y.max)
		return;
	x = plot->x_names.count ? (struct axis){ -0.5, (double)plot->x_names.count - 0.5 } :
				  round_out(x, 10, 0);
	y.min = plot->dots || plot->logarithmic ? y.min : fmin(y.min, 0);
	y = round_out(y, plot->tall ? 8 : 4, plot->logarithmic);
	add_markup(out, "<figure><figcaption>", title, emulated ? " (emulated)" : "");
	list_for_each(span, spans)
		top = MIN(top, -BAR * ((int)span->row + 1));
	text_addf(out, "</figcaption><svg viewBox=\"0 %d %d %d\" role=\"img\">", top, WIDTH,
		  height_of(plot) - top);
	list_for_each(span, spans)
		draw_span(out, span, x, top);
	draw_axes(out, plot, x, y);
	list_for_each(line, &plot->lines)
		draw_line(out, plot, line, x, y);
	text_addf(out, "</svg></figure>\n");
}

void plot_finish(struct text *out, struct plot *plot, bool emulated, const char *format, ...)
{
	auto_free char *title = FORMAT_ARGS(format);

	draw(out, plot, title, emulated);
	list_for_each(line, &plot->lines)
		list_free(&line->points);
	list_free(&plot->lines);
	strv_free(&plot->x_names);
}
