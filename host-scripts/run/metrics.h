/* SPDX-License-Identifier: MIT */
#ifndef RUN_METRICS_H
#define RUN_METRICS_H

#include "run/verdict.h"

/* Each adds a phase's metrics to @result, and the reason for each that could not be measured. */
void metrics_record_load(struct result *result, const char *phase, const json_t *totals);
void metrics_record_host(struct result *result, const char *phase, const struct sample *host);

/* One guest's share, as plain numbers under the metrics' names. */
json_t *metrics_of_guest(const json_t *totals, const struct sample *counters);
/* The pages that each kind of reclaim took, and which kind took the most. */
json_t *metrics_reclaim(const struct sample *counters, bool by_node);

#endif
