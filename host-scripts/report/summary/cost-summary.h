/* SPDX-License-Identifier: MIT */
/* The phases of the workload cost in the summary of a run. */
#ifndef REPORT_SUMMARY_COST_SUMMARY_H
#define REPORT_SUMMARY_COST_SUMMARY_H

#include "common/text.h"
#include "result/result.h"

bool is_cost_phase(const struct phase_result *phase);
/* Whether it is one whose evidence of work all holds, which the summary only counts. */
bool is_proven_cost_phase(const struct phase_result *phase);
/* One grid with a line for each figure and a column for each such phase, if there is any. */
void cost_summary(struct text *out, const struct result *result);

#endif
