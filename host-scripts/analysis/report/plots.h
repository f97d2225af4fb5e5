/* SPDX-License-Identifier: MIT */
/* What the HTML report plots. */
#ifndef ANALYSIS_REPORT_PLOTS_H
#define ANALYSIS_REPORT_PLOTS_H

#include "analysis/comparison.h"
#include "common/text.h"

/* Each run as a dot. */
void plots_runs(struct text *out, const struct comparison *comparison, const struct row *row);
/* The guests' throughput and latency, above the host's swapping and aging. From series.jsonl. */
void plots_over_time(struct text *out, const struct comparison *comparison, const char *sweep);
/* One for each measured phase. */
void plots_latency(struct text *out, const struct comparison *comparison, const char *sweep);

#endif
