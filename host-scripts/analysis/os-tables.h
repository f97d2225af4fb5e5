/* SPDX-License-Identifier: MIT */
/* The six tables of each phase that ran os, with a row for each result or label. */
#ifndef ANALYSIS_OS_TABLES_H
#define ANALYSIS_OS_TABLES_H

#include "common/json.h"
#include "common/text.h"

struct comparison;

void os_tables_of_results(struct text *out, const json_t *results);
/* The rows hold means. */
void os_tables_of_comparison(struct text *out, const struct comparison *comparison);

#endif
