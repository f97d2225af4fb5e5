/* SPDX-License-Identifier: MIT */
/* The reports of several guests' loads, as one. */
#ifndef RUN_TOTALS_H
#define RUN_TOTALS_H

#include "common/json.h"

/*
 * @all is an array of them, with null for a guest that sent none. Percentiles come from the merged
 * histograms, and are left out unless every guest sent its own. NULL if there is no report at all.
 */
json_t *totals_merge(const json_t *all);
/* Their latencies in ms, by percentile, from the least to p99.99. NULL where those are left out. */
json_t *totals_distribution(const json_t *all);

#endif
