// SPDX-License-Identifier: MIT
/* Takes samples from a CSV table that has a row for each value. */
#include <math.h>

#include "analysis/input/sources.h"
#include "support/csv.h"

enum column {
	LABEL,
	METRIC,
	VALUE,
	UNIT,
	BETTER,
	SWEEP,
	EMULATED,
	COLUMNS
};

static const char *const titles[COLUMNS] = { "label",  "metric", "value",   "unit",
					     "better", "sweep",	 "emulated" };

struct table {
	const struct source *source;
	struct strv *header;
	struct csv csv;		 /* just below the header */
	size_t columns[COLUMNS]; /* SIZE_MAX if it has none */
	char mark;
	json_t *spellings[METRIC + 1]; /* hash indexes of labels and metrics, by lower case */
};

/* Returns whether @cells are a header. */
static bool find_columns(const struct strv *cells, size_t columns[COLUMNS])
{
	for (size_t c = 0; c < COLUMNS; c++) {
		columns[c] = SIZE_MAX;
		for (size_t i = cells->count; i--;)
			if (!strcasecmp(cells->items[i], titles[c]))
				columns[c] = i;
	}
	return columns[LABEL] != SIZE_MAX && columns[METRIC] != SIZE_MAX &&
	       columns[VALUE] != SIZE_MAX;
}

/* Parses each line by itself, since a title above the header may hold a stray quote. */
static bool find_header(struct table *table, const char *text)
{
	for (unsigned int number = 1; *text; number++) {
		auto_free char *line = xasprintf("%.*s", (int)strcspn(text, "\r\n"), text);

		text += strlen(line);
		text = skip_prefix(text, "\r\n") ?: text + (*text != '\0');
		for (const char *separator = ",;\t|"; *separator; separator++) {
			table->csv = (struct csv){ text, *separator, number, number + 1 };
			if (csv_next_row(&(struct csv){ line, *separator }, table->header) &&
			    find_columns(table->header, table->columns))
				return true;
		}
	}
	return false;
}

bool is_samples_table(const char *text)
{
	auto_strv struct strv header = {};

	return find_header(&(struct table){ .header = &header }, text);
}

/* An apostrophe in front is how a spreadsheet is told that a cell is no formula. */
static const char *cell_of(const struct table *table, const struct strv *cells, enum column column)
{
	const char *cell =
		table->columns[column] < cells->count ? cells->items[table->columns[column]] : "";

	return cell + (cell[0] == '\'' && cell[1]);
}

/* The first value that can have only one decimal mark decides for the whole file. */
static char find_mark(const struct table *table)
{
	auto_strv struct strv cells = {};
	struct csv csv = table->csv;
	char mark = 0;

	while (!mark && *csv.at && csv_next_row(&csv, &cells))
		mark = csv_decimal_mark(cell_of(table, &cells, VALUE));
	return mark;
}

static int parse_value(const struct table *table, const char *text, double *value,
		       struct error *err)
{
	if (!table->mark && islessgreater(csv_number(text, '.'), csv_number(text, ',')) &&
	    (strchr(text, ',') || table->csv.separator == ';')) {
		error_usage(err, "\"%s\" may have three decimals, or be in the thousands", text);
		return error_fix(
			err,
			"save the values without groups, or one of them with a fourth decimal");
	}
	*value = csv_number(text, (char)(table->mark ?: '.'));
	if (!isnan(*value))
		return 0;
	if (csv_decimal_mark(text))
		return error_usage(
			err, "\"%s\" has another decimal mark than the values above it; use one",
			text);
	return error_usage(err, "the value \"%.60s\" is not a number", text);
}

/* NULL if @text is no direction. */
static const char *parse_direction(const char *text)
{
	static const char *const spellings[][2] = {
		{ "higher", "lower" },	      { "high", "low" },
		{ "more", "less" },	      { "+", "-" },
		{ "+ is good", "- is good" }, { "higher is better", "lower is better" }
	};

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++)
		for (size_t way = 0; way < 2; way++)
			if (!strcasecmp(text, spellings[i][way]))
				return spellings[0][way];
	return !*text ? "" : strcasecmp(text, "neither") ? NULL : "neither";
}

static int check_name(struct table *table, enum column column, const char *name, struct error *err)
{
	auto_free char *lower = to_lower_case(xstrdup(name));
	const char *earlier = json_get_text(table->spellings[column], lower);

	if (!*name)
		return error_usage(err, "the %s is empty; every row needs one", titles[column]);
	if (*earlier && !streq(earlier, name))
		return error_usage(
			err,
			"the %s \"%s\" is \"%s\" above; spell it one way, or name it otherwise",
			titles[column], name, earlier);
	if (!*earlier)
		json_set_text(table->spellings[column], lower, name);
	return 0;
}

static int check_cells(const struct table *table, const struct strv *cells, struct error *err)
{
	for (size_t i = 0; i < cells->count; i++) {
		auto_json json_t *text = json_string(cells->items[i]);

		if (!text)
			return error_usage(err,
					   "this is not UTF-8; save the file as \"CSV UTF-8\"");
		if (*cells->items[i] && (i >= table->header->count ||
					 (i > table->columns[VALUE] && !*table->header->items[i])))
			return error_usage(
				err,
				"\"%.60s\" is under no title; put quotes round a cell that holds a %c",
				cells->items[i], table->csv.separator);
	}
	return 0;
}

static bool holds_no_sample(const struct strv *cells)
{
	size_t columns[COLUMNS];
	bool empty = true;

	strv_for_each(cell, cells)
		empty &= !*cell;
	return empty || (cells->count == 1 && *cells->items[0] == '#') ||
	       find_columns(cells, columns);
}

static int add_row(struct samples *samples, struct table *table, const struct strv *cells,
		   struct error *err)
{
	const char *better = cell_of(table, cells, BETTER), *unit = cell_of(table, cells, UNIT);
	struct sampled sampled = {
		table->source->label ?: cell_of(table, cells, LABEL),
		cell_of(table, cells, SWEEP),
		cell_of(table, cells, METRIC),
		unit,
		parse_direction(better),
		.emulated = !strcasecmp(cell_of(table, cells, EMULATED), "true"),
		.judged = true,
	};

	if (check_cells(table, cells, err) || check_name(table, LABEL, sampled.label, err) ||
	    check_name(table, METRIC, sampled.metric, err) ||
	    parse_value(table, cell_of(table, cells, VALUE), &sampled.value, err))
		return -1;
	if (*unit && !unit[strspn(unit, "0123456789")])
		return error_usage(
			err,
			"the unit is \"%s\"; if that is the value's decimals, put quotes round the value",
			unit);
	if (!sampled.better)
		return error_usage(err, "\"%.60s\" is no direction (try higher, lower or neither)",
				   better);
	return samples_add(samples, &sampled, err);
}

static int check_header(struct samples *samples, const struct table *table, struct error *err)
{
	for (size_t i = 0; i < table->header->count; i++) {
		const char *title = table->header->items[i];
		size_t c = 0;

		while (c < COLUMNS && strcasecmp(title, titles[c]) != 0)
			c++;
		if (c < COLUMNS && table->columns[c] != i)
			return error_usage(err, "two columns are called %s; rename one", title);
		if (c == COLUMNS && *title)
			samples_warn(samples, "%s: the column \"%s\" is not used",
				     table->source->path, title);
	}
	return 0;
}

static int add_rows(struct samples *samples, struct table *table, struct error *err)
{
	auto_strv struct strv cells = {};
	size_t rows = 0;

	if (check_header(samples, table, err))
		return -1;
	table->mark = find_mark(table);
	while (*table->csv.at) {
		if (!csv_next_row(&table->csv, &cells))
			return cells.count == CSV_MOST_COLUMNS ?
				       error_usage(err, "a row holds at most %d cells",
						   CSV_MOST_COLUMNS) :
				       error_usage(err, "a quote is never closed");
		if (holds_no_sample(&cells))
			continue;
		if (add_row(samples, table, &cells, err))
			return -1;
		rows++;
	}
	return rows ? 0 : error_usage(err, "there is no row below the header");
}

int read_table(struct samples *samples, const struct source *source, struct error *err)
{
	auto_json json_t *labels = json_object(), *metrics = json_object();
	auto_strv struct strv header = {};
	struct table table = { source, &header, .spellings = { labels, metrics } };

	if (!find_header(&table, source->text)) {
		error_usage(err, "%s is no result, no JSON of memtier's, and no table of samples",
			    source->path);
		return error_fix(err, "a table needs the header label,metric,value,unit,better");
	}
	if (add_rows(samples, &table, err))
		return error_wrap(err, "%s:%u", source->path, table.csv.line);
	return 0;
}
