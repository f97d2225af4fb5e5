// SPDX-License-Identifier: MIT
#include "analysis/input/csv.h"

#include "common/text.h"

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

/* A spreadsheet keeps a no-break space that was pasted in with the text. */
static char *trim_all(char *cell)
{
	char *out = cell;

	for (const char *at = cell; *at; at++) {
		bool space = skip_prefix(at, "\u00a0");

		*out++ = (char)(space ? ' ' : *at);
		at += space;
	}
	*out = '\0';
	return trim(cell);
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
		strv_add(cells, trim_all(cell.data));
		if (*csv->at != csv->separator)
			break;
	}
	if (*csv->at)
		take_line_end(csv);
	return true;
}
