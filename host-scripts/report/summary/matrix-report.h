/* SPDX-License-Identifier: MIT */
/* The reports on the cells of a matrix and on a scenario's variants. */
#ifndef REPORT_SUMMARY_MATRIX_REPORT_H
#define REPORT_SUMMARY_MATRIX_REPORT_H

#include "result/outcome.h"
#include "result/result.h"

/*
 * The verdict on them all, with a part for each. Its details are what a terminal shows last: the
 * tables, what went wrong, and the headline.
 */
void matrix_outcome(struct outcome *outcome, const struct matrix_result *matrix);

/* One cell as a nested test. The first also opens the whole, which will have @total cells. */
char *ktap_of_cell(const struct matrix_result *matrix, size_t index, size_t total);
/* Each line of @text as a comment. */
char *ktap_comment(const char *text);

#endif
