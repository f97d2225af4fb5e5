/* SPDX-License-Identifier: MIT */
/* A reader of CSV, with quotes as in RFC 4180 and any line ends. */
#ifndef SUPPORT_CSV_H
#define SUPPORT_CSV_H

#include "common/strv.h"

#define CSV_MOST_COLUMNS 16384 /* as in a spreadsheet */

struct csv {
	const char *at;
	char separator;
	unsigned int line, next_line; /* on which the last row started, and the next one will */
};

/* Gives the next row's @cells, trimmed. Fails if a quote is never closed, or there are too many. */
bool csv_next_row(struct csv *csv, struct strv *cells);

/* The number may be in groups of thousands, and has the decimal @mark. NAN if @text is none. */
double csv_number(const char *text, char mark);
/* The decimal mark that @text can only have, '.' or ','; or 0 if it has none or does not tell. */
char csv_decimal_mark(const char *text);

#endif
