// SPDX-License-Identifier: MIT
/* Splits CSV text into rows of cells, and parses numbers as spreadsheets write them. */
#include "support/csv.h"

#include <math.h>

#include "common/text.h"

#define DIGITS "0123456789"

static void take_line_end(struct csv *csv)
{
	csv->at = skip_prefix(csv->at, "\r\n") ?: csv->at + 1;
	csv->next_line++;
}

static bool take_quoted(struct csv *csv, struct text *cell)
{
	for (csv->at++; *csv->at;) {
		if (*csv->at == '\r' || *csv->at == '\n') {
			take_line_end(csv);
			text_add(cell, " ", 1);
		} else if (*csv->at == '"' && *++csv->at != '"') {
			return true;
		} else {
			text_add(cell, csv->at++, 1);
		}
	}
	return false;
}

bool csv_next_row(struct csv *csv, struct strv *cells)
{
	const char ends[] = { csv->separator, '\r', '\n', '\0' };

	strv_free(cells);
	csv->line = csv->next_line;
	for (;; csv->at++) {
		auto_text struct text cell = {};
		size_t length;

		csv->at += strspn(csv->at, " ");
		if (cells->count == CSV_MOST_COLUMNS ||
		    (*csv->at == '"' && !take_quoted(csv, &cell)))
			return false;
		length = strcspn(csv->at, ends);
		text_addf(&cell, "%.*s", (int)length, csv->at);
		csv->at += length;
		strv_add(cells, trim(cell.data));
		if (*csv->at != csv->separator)
			break;
	}
	if (*csv->at)
		take_line_end(csv);
	return true;
}

/* A blank, either apostrophe, a narrow blank; or the mark that is not @mark. */
static const char *skip_grouper(const char *at, char mark)
{
	static const char *const groupers[] = { " ", "'", "\u2019", "\u202f" };

	if (*at == (mark == '.' ? ',' : '.'))
		return at + 1;
	for (size_t i = 0; i < ARRAY_SIZE(groupers); i++)
		if (skip_prefix(at, groupers[i]))
			return skip_prefix(at, groupers[i]);
	return NULL;
}

static const char *take_digits(struct text *plain, const char *at)
{
	size_t count = strspn(at, DIGITS);

	text_add(plain, at, count);
	return at + count;
}

double csv_number(const char *text, char mark)
{
	const char *minus = skip_prefix(text, "-") ?: skip_prefix(text, "\u2212");
	const char *first = minus ?: text + (*text == '+'), *at, *group;
	auto_text struct text plain = {};
	double value;
	char *end;

	at = take_digits(&plain, first);
	if (at > first && at <= first + 3 && *first != '0')
		while ((group = skip_grouper(at, mark)) && strspn(group, DIGITS) == 3)
			at = take_digits(&plain, group);
	if (*at == mark) {
		text_add(&plain, ".", 1);
		at = take_digits(&plain, at + 1);
	}
	if (*at && !strchr("eE", *at))
		return NAN;
	text_addf(&plain, "%s", at);
	value = (minus ? -1 : 1) * strtod(plain.data, &end);
	return plain.length && !*end && isfinite(value) ? value : NAN;
}

char csv_decimal_mark(const char *text)
{
	bool point = !isnan(csv_number(text, '.')), comma = !isnan(csv_number(text, ','));

	return (char)(point == comma ? 0 : point ? '.' : ',');
}
