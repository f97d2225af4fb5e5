// SPDX-License-Identifier: MIT
/* Reads a trace, and numbers its pages. */
#include "workload/replay/trace-file.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

#include "common/file.h"
#include "common/json.h"
#include "common/list.h"
#include "common/user-text.h"
#include "support/csv.h"

#define SEPARATORS ",;\t|"
#define HEADER_ROWS 20 /* the header, if there is one, is among the first so many */
#define LONGEST_KEY 250
#define NO_COLUMN SIZE_MAX
#define ADD_HEADER \
	"if the file has a title or other columns, put a header such as page,op above the rows"

static const char *const reads[] = { "r", "read", "get", "gets", "load", NULL };
static const char *const writes[] = { "w",   "write",	"set",	 "add", "put",
				      "cas", "replace", "store", NULL };

struct reader {
	struct trace *trace;
	struct csv csv;
	size_t page_column, op_column, columns;
	bool has_header;
	enum {
		EITHER,
		NUMBERS,
		KEYS
	} kind;
	json_t *pages;	   /* from each text in the pages' column to its page */
	uint64_t *numbers; /* of each page, as the file has it */
	uint64_t most_pages;
};

static bool is_among(const char *word, const char *const *words)
{
	for_each_entry(other, words)
		if (!strcasecmp(word, other))
			return true;
	return false;
}

/* A key may start with # too, and so does a spreadsheet's error. */
static bool is_comment(const char *text)
{
	return *text == '#' && strchr(" \t", text[1]);
}

static size_t find_column(const struct strv *cells, const char *const *names)
{
	for (size_t i = 0; i < cells->count; i++)
		if (is_among(cells->items[i], names))
			return i;
	return NO_COLUMN;
}

static bool take_header(struct reader *reader, const struct strv *cells)
{
	size_t pages = find_column(cells, STRINGS("page", "pages", "pfn", "gfn"));
	size_t keys = find_column(cells, STRINGS("key", "keys"));

	if (pages == NO_COLUMN && keys == NO_COLUMN)
		return false;
	reader->kind = pages == NO_COLUMN ? KEYS : NUMBERS;
	reader->page_column = pages == NO_COLUMN ? keys : pages;
	reader->op_column = find_column(cells, STRINGS("op", "operation", "access", "rw"));
	reader->columns = cells->count;
	return reader->has_header = true;
}

/* Of the separators that give a header, the one that gives it the most columns is right. */
static void find_header(struct reader *reader, const char *text)
{
	auto_strv struct strv cells = {};
	struct reader best = *reader;
	/* A title may hold the word key, so blanks separate only where they stand before ops. */
	const char *separators = reader->csv.separator == ' ' ? SEPARATORS " " : SEPARATORS;

	for (const char *separator = separators; *separator; separator++) {
		struct reader tried = *reader;

		tried.csv = (struct csv){ text, *separator, .next_line = 1 };
		while (*tried.csv.at && tried.csv.next_line <= HEADER_ROWS &&
		       csv_next_row(&tried.csv, &cells) && !take_header(&tried, &cells))
			;
		if (tried.has_header && (!best.has_header || tried.columns > best.columns))
			best = tried;
	}
	*reader = best;
}

/* Without a header, the separator is what stands before the first op. */
static char find_separator(const char *text)
{
	for (int row = 0; *text && row < HEADER_ROWS; row++) {
		auto_free char *line = xasprintf("%.*s", (int)strcspn(text, "\r\n"), text);

		text += strlen(line);
		text += strspn(text, "\r\n");
		for (const char *separator = SEPARATORS " "; *separator; separator++) {
			char *last = strrchr(trim(line), *separator);
			auto_free char *op = last ? trim(xstrdup(last + 1)) : NULL;

			if (op && !is_comment(line) &&
			    (is_among(op, reads) || is_among(op, writes)))
				return *separator;
		}
	}
	return ',';
}

/* A spreadsheet may have grouped its digits. Since it is whole, 7,000 and 7.000 both mean 7000. */
static bool parse_page(const char *text, uint64_t *number)
{
	double value;
	char *end;

	if (!isdigit((unsigned char)*text))
		return false;
	errno = 0;
	*number = strtoull(text, &end, strncasecmp(text, "0x", 2) != 0 ? 10 : 16);
	if (!*end)
		return !errno;
	value = fmax(csv_number(text, '.'), csv_number(text, ','));
	if (strpbrk(text, "eE") || value != floor(value) || value >= 0x1p53)
		return false;
	*number = (uint64_t)value;
	return true;
}

static int check_name(struct reader *reader, const char *name, uint64_t *number, struct error *err)
{
	bool is_number = parse_page(name, number);

	if (reader->kind == EITHER)
		reader->kind = is_number ? NUMBERS : KEYS;
	if (reader->kind == NUMBERS && !is_number) {
		error_usage(err, "\"%.60s\" is not a page's number, such as 17 or 0x11", name);
		return error_fix(err, "if the file holds keys, give their column the header key");
	}
	if (!*name || strlen(name) > LONGEST_KEY || !is_utf8(name))
		return error_usage(err, "a key must be UTF-8, and have from 1 to %d bytes",
				   LONGEST_KEY);
	if (reader->has_header || reader->kind == NUMBERS ||
	    (!is_number && !strpbrk(name, SEPARATORS " ")))
		return 0;
	error_usage(err,
		    is_number ? "\"%.60s\" is a number, and the rows above it are not" :
				"\"%.60s\" is neither a page nor a key",
		    name);
	return error_fix(err, ADD_HEADER);
}

/* Doubles @array whenever @count reaches a power of two. */
static void *make_room(void *array, uint64_t count, size_t size)
{
	return count & (count - 1) ? array : xrealloc(array, MAX(2 * count, 1) * size);
}

static int find_page(struct reader *reader, const char *name, uint32_t *page, struct error *err)
{
	const json_t *known = json_object_get(reader->pages, name);
	struct trace *trace = reader->trace;
	uint64_t number = 0;

	*page = known ? (uint32_t)json_integer_value(known) : trace->pages;
	if (known)
		return 0;
	if (check_name(reader, name, &number, err))
		return -1;
	if (trace->pages == reader->most_pages) {
		error_usage(err, "this makes more than %" PRIu64 " different pages, %s",
			    reader->most_pages,
			    reader->most_pages < MAX_TRACE_PAGES ?
				    "which is all that the guest has" :
				    "which is the most for a trace");
		return error_fix(err,
				 reader->most_pages < MAX_TRACE_PAGES ?
					 "raise guest.memory, or leave it out" :
					 "keep only some of its pages, with all their accesses");
	}
	reader->numbers = make_room(reader->numbers, trace->pages, sizeof(number));
	reader->numbers[trace->pages] = number;
	json_set_count(reader->pages, name, trace->pages++);
	return 0;
}

static const char *cell_at(const struct strv *cells, size_t column)
{
	return column < cells->count ? cells->items[column] : "";
}

static int take_row(struct reader *reader, const struct strv *cells, struct error *err)
{
	const char *op = cell_at(cells, reader->op_column);
	struct trace *trace = reader->trace;
	size_t used = cells->count;
	uint32_t page;

	while (used && !*cells->items[used - 1])
		used--;
	if (!used || is_comment(cells->items[0]))
		return 0;
	if (used > reader->columns) {
		error_usage(err, "the row has %zu cells, and only %zu are expected", used,
			    reader->columns);
		return error_fix(err, reader->has_header ?
					      "put a cell that holds the separator in quotes" :
					      ADD_HEADER);
	}
	if (*op && !is_among(op, reads) && !is_among(op, writes)) {
		error_usage(err, "\"%.60s\" is no access (try r, w, read, write, get or set)", op);
		return reader->has_header ? -1 : error_fix(err, ADD_HEADER);
	}
	if (find_page(reader, cell_at(cells, reader->page_column), &page, err))
		return -1;
	trace->accesses = make_room(trace->accesses, trace->count, sizeof(page));
	trace->accesses[trace->count++] = page | (is_among(op, writes) ? ACCESS_WRITES : 0);
	return 0;
}

static int by_number(const void *a, const void *b, void *numbers)
{
	uint64_t left = ((uint64_t *)numbers)[*(const uint32_t *)a];
	uint64_t right = ((uint64_t *)numbers)[*(const uint32_t *)b];

	return (left > right) - (left < right);
}

/* This also joins two spellings of one number. */
static void keep_order(struct trace *trace, uint64_t *numbers)
{
	auto_free uint32_t *sorted = xcalloc(trace->pages, sizeof(*sorted));
	auto_free uint32_t *renamed = xcalloc(trace->pages, sizeof(*renamed));
	uint32_t last = 0;

	for (uint32_t page = 0; page < trace->pages; page++)
		sorted[page] = page;
	qsort_r(sorted, trace->pages, sizeof(*sorted), by_number, numbers);
	for (uint32_t i = 1; i < trace->pages; i++)
		renamed[sorted[i]] = last += numbers[sorted[i]] != numbers[sorted[i - 1]];
	trace->pages = last + 1;
	for (uint32_t *it = trace->accesses; it < trace->accesses + trace->count; it++)
		*it = renamed[access_page(*it)] | (*it & ACCESS_WRITES);
}

static int take_rows(struct reader *reader, struct error *err)
{
	auto_strv struct strv cells = {};

	while (*reader->csv.at) {
		if (!csv_next_row(&reader->csv, &cells))
			return error_usage(err,
					   "a quote is never closed, or the row is far too long");
		if (take_row(reader, &cells, err))
			return -1;
	}
	if (reader->kind == NUMBERS && reader->trace->count)
		keep_order(reader->trace, reader->numbers);
	return 0;
}

int trace_parse(struct trace *trace, const char *name, const char *text, uint64_t most_pages,
		struct error *err)
{
	auto_json json_t *pages = json_object();
	struct reader reader = {
		trace,		{ text, find_separator(text), .next_line = 1 }, 0, 1, 2,
		.pages = pages, .most_pages = MIN(most_pages, MAX_TRACE_PAGES)
	};
	int result;

	*trace = (struct trace){ .bytes = strlen(text) };
	find_header(&reader, text);
	result = take_rows(&reader, err);
	free(reader.numbers);
	if (result)
		return error_wrap(err, "%s:%u", name, reader.csv.line);
	if (trace->pages < 2)
		return error_usage(err, "%s: a trace needs at least two different pages or keys",
				   name);
	return 0;
}

static unsigned int count_lines(const struct text *text, size_t length)
{
	unsigned int lines = 1;

	for (size_t i = 0; i < length; i++)
		lines += text->data[i] == '\n' ||
			 (text->data[i] == '\r' && text->data[i + 1] != '\n');
	return lines;
}

int trace_load(struct trace *trace, const char *path, uint64_t most_pages, struct error *err)
{
	auto_text struct text text = {};
	struct stat status;

	*trace = (struct trace){};
	if (!stat(path, &status) && !S_ISREG(status.st_mode))
		return error_usage(err, "%s is read more than once, so it must be a regular file",
				   path);
	if (file_load(AT_FDCWD, path, MAX_TRACE_SIZE, &text)) {
		if (errno != EFBIG)
			return error_sys_as(err, STATUS_USAGE, "cannot read the trace %s", path);
		return error_usage(err, "%s:%u: a trace holds at most %s; cut it before this line",
				   path, count_lines(&text, MAX_TRACE_SIZE),
				   format_size(MAX_TRACE_SIZE).s);
	}
	if (!user_text_decode(&text))
		return error_usage(err,
				   "%s:%u: this is not text; unpack the file, or save it as UTF-8",
				   path, count_lines(&text, strlen(text.data)));
	user_text_tidy(&text);
	return trace_parse(trace, path, text_str(&text), most_pages, err);
}
