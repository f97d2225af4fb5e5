/* SPDX-License-Identifier: MIT */
/* Rows of cells, with quotes as in RFC 4180 and any line ends. */
#ifndef ANALYSIS_INPUT_CSV_H
#define ANALYSIS_INPUT_CSV_H

#include "common/strv.h"

#define CSV_MOST_COLUMNS 16384 /* as in a spreadsheet */

struct csv {
	const char *at;
	char separator;
	unsigned int line, next_line; /* on which the last row started, and the next one will */
};

/* Replaces @cells with those of the next row, trimmed. Returns false if a quote is never closed, or
 * if it has too many. */
bool csv_next_row(struct csv *csv, struct strv *cells);

#endif
