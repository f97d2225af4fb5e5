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

/* Gives the next row's @cells, trimmed. Fails if a quote is never closed, or there are too many. */
bool csv_next_row(struct csv *csv, struct strv *cells);

#endif
