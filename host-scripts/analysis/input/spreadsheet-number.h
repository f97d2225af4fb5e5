/* SPDX-License-Identifier: MIT */
/* Numbers as spreadsheets write them, with either mark for the decimals, and perhaps in groups. */
#ifndef ANALYSIS_INPUT_SPREADSHEET_NUMBER_H
#define ANALYSIS_INPUT_SPREADSHEET_NUMBER_H

#include "common/util.h"

/* The decimal mark that @text can only have, '.' or ','; or 0 if it has none or does not tell. */
char number_mark(const char *text);
/* Whether its value depends on the mark, as that of 1,234 does. */
bool number_is_ambiguous(const char *text);
bool number_parse(const char *text, char mark, double *value);

#endif
