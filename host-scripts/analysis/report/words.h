/* SPDX-License-Identifier: MIT */
/* How every report says a number, a change or a finding. NAN reads as "-". */
#ifndef ANALYSIS_REPORT_WORDS_H
#define ANALYSIS_REPORT_WORDS_H

#include "analysis/comparison.h"
#include "common/text.h"
#include "common/units.h"

struct formatted words_number(double value);
struct formatted words_percent(double percent);
struct formatted words_p(double p);
/* "+3.10% to +8.90%", or "-". */
char *words_interval(const struct side *side);
/* The outcome, or why there is none. */
const char *words_verdict(const struct row *row, size_t side);
/* The metric, and the point of a sweep. */
char *words_subject(const struct row *row);
/* A sentence on one side of a row. */
char *words_finding(const struct comparison *comparison, const struct row *row, size_t index);
/* Adds one for each side that is judged. */
void words_findings(const struct comparison *comparison, struct strv *lines);
/* Adds the cells of one side in a table or, if @row is NULL, their titles. */
void words_table_row(const struct row *row, size_t index, struct strv *cells);
/* Adds a line for each run that was left out, and for each warning. */
void words_caveats(const struct comparison *comparison, struct strv *lines);
/*
 * Whether it belongs in a short report: its scenario names it, or it is one of the published four.
 */
bool row_is_headline(const struct comparison *comparison, const struct row *row);

/* For HTML and XML alike. */
void add_markup(struct text *out, const char *text);

#endif
