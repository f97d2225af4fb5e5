/* SPDX-License-Identifier: MIT */
/* Each phase that ran the workload os has six tables, with a row for each result or label. */
#ifndef REPORT_TABLE_OS_TABLES_H
#define REPORT_TABLE_OS_TABLES_H

#include "analysis/comparison.h"

/* Whether these tables show the metrics that the phase reported. */
bool os_tables_show(const struct phase_result *phase);
/* Whether they show the metric of @result that has this name. */
bool os_tables_show_metric(const struct result *result, const char *name);

void os_tables_of_results(struct text *out, const struct result *const *results, size_t count);
/* The rows hold means. */
void os_tables_of_comparison(struct text *out, const struct comparison *comparison);

#endif
