/* SPDX-License-Identifier: MIT */
/* Rows of cells, with quotes as in RFC 4180 and any line ends. */
#ifndef ANALYSIS_INPUT_CSV_H
#define ANALYSIS_INPUT_CSV_H

#include "common/strv.h"

struct csv {
	const char *at;
	char separator;
	unsigned int line, next_line; /* on which the last row started, and the next one will */
};

/* Replaces @cells with those of the next row, trimmed. Returns false if a quote is never closed. */
bool csv_next_row(struct csv *csv, struct strv *cells);

#endif
