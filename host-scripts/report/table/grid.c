// SPDX-License-Identifier: MIT
/* Lays out grids as plain text of a given width. */
#include "report/table/grid.h"

#include "report/wrap.h"

#define LONGEST_TITLE 24 /* of a column */
#define USUAL_NAME 30	 /* a longer name may get a line to itself, to make room for columns */

struct column {
	int width;
	int second; /* of the part after a tab */
};

/* The columns from @first to before @end are side by side. */
struct layout {
	struct column *columns;
	size_t first, end;
	int name, gap;
};

struct grid *grid_new(struct grids *grids, const char *format, ...)
{
	struct grid *grid = list_add(&grids->all);

	grid->title = FORMAT_ARGS(format);
	return grid;
}

struct strv *grid_add_line(struct grid *grid, const char *name)
{
	struct strv *line = list_add(&grid->lines);

	strv_add(line, name);
	return line;
}

/* A long title keeps its end, in which the values of a sweep differ. */
static const char *shorten(const char *title)
{
	const char *start = title + strlen(title) - MIN(strlen(title), LONGEST_TITLE);

	while ((*start & 0xc0) == 0x80)
		start++;
	return start;
}

static struct column measure(const struct grid *grid, size_t index)
{
	int first = 0, second = 0, title = (int)strlen(shorten(grid->lines.items[0]->items[index]));

	for (size_t i = 1; i < grid->lines.count; i++) {
		const char *cell = grid->lines.items[i]->items[index];
		const char *tab = index ? strchrnul(cell, '\t') : cell + strlen(cell);

		first = MAX(first, (int)(tab - cell));
		second = MAX(second, (int)strlen(tab));
	}
	return (struct column){ MAX(first + second, title), second };
}

static void add_cell(struct text *line, const char *cell, struct column column, int gap)
{
	int first = (int)strcspn(cell, "\t");

	text_addf(line, "%*.*s%*s", gap + column.width - column.second, first, cell, column.second,
		  cell + first + !!cell[first]);
}

static void add_line(struct text *out, const struct strv *cells, const struct layout *layout,
		     bool titles)
{
	bool apart = (int)strlen(cells->items[0]) > layout->name;

	if (apart)
		wrap_prose(out, "", "%s", cells->items[0]);
	text_addf(out, "%-*s", layout->name, apart ? "" : cells->items[0]);
	for (size_t i = layout->first; i < layout->end; i++)
		if (titles)
			text_addf(out, "%*s", layout->gap + layout->columns[i].width,
				  shorten(cells->items[i]));
		else
			add_cell(out, cells->items[i], layout->columns[i], layout->gap);
	while (out->length && out->data[out->length - 1] == ' ')
		out->length--;
	text_addf(out, "\n");
}

/* Takes as many of the next columns as fit, and at least one. */
static void lay_out(struct layout *layout, size_t count, int width)
{
	int names = layout->columns[0].width, used = 0, taken;

	layout->first = layout->end;
	do
		used += 1 + layout->columns[layout->end++].width;
	while (layout->end < count &&
	       MIN(names, USUAL_NAME) + used + 1 + layout->columns[layout->end].width <= width);
	taken = (int)(layout->end - layout->first);
	layout->name = MIN(names, width - used);
	layout->gap = MIN(1 + (width - used - layout->name) / taken, 3);
}

static bool has_cells(const struct strv *cells, size_t first, size_t end)
{
	while (first < end)
		if (*cells->items[first++])
			return true;
	return false;
}

/* Whether all that the line says is in the columns of another block. */
static bool is_elsewhere(const struct strv *cells, const struct layout *layout)
{
	return !has_cells(cells, layout->first, layout->end) && has_cells(cells, 1, cells->count);
}

static void add_lines(struct text *out, const struct grid *grid, int width)
{
	size_t count = grid->lines.items[0]->count;
	auto_free struct column *columns = xcalloc(count, sizeof(*columns));
	struct layout layout = { columns, .end = 1 };

	for (size_t i = 0; i < count; i++)
		columns[i] = measure(grid, i);
	while (layout.end < count) {
		lay_out(&layout, count, width);
		for (size_t i = 0; i < grid->lines.count; i++)
			if (!is_elsewhere(grid->lines.items[i], &layout))
				add_line(out, grid->lines.items[i], &layout, !i);
	}
}

void grids_to_text(struct text *out, const struct grids *grids, int width)
{
	list_for_each(grid, &grids->all) {
		if (grid->lines.count > 1) {
			wrap_prose(out, "", "%s", grid->title);
			add_lines(out, grid, width);
		}
		if (grid->note.length)
			wrap_prose(out, "", "%s", grid->note.data);
		if (grid->lines.count > 1 || grid->note.length)
			text_addf(out, "\n");
	}
}

void grid_to_rows(struct text *out, const struct grid *grid,
		  void (*add_row)(struct text *out, const char *const *cells, bool titles))
{
	for (size_t i = 0; grid->lines.count > 1 && i < grid->lines.count; i++) {
		auto_strv struct strv cells = {};

		strv_concat(&cells, grid->lines.items[i]);
		strv_for_each(cell, &cells)
			for (char *tab = cell; (tab = strchr(tab, '\t'));)
				*tab = ' ';
		add_row(out, (const char *const *)cells.items, !i);
	}
}

void grids_free(struct grids *grids)
{
	list_for_each(grid, &grids->all) {
		list_for_each(line, &grid->lines)
			strv_free(line);
		list_free(&grid->lines);
		text_free(&grid->note);
		free(grid->title);
	}
	list_free(&grids->all);
}
