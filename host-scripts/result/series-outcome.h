/* SPDX-License-Identifier: MIT */
/* The verdict on a patch series. */
#ifndef RESULT_SERIES_OUTCOME_H
#define RESULT_SERIES_OUTCOME_H

#include "result/outcome.h"
#include "result/series-result.h"

/* Gives @outcome a part for each architecture, and below that for each step. */
void series_result_outcome(const struct series_result *result, struct outcome *outcome);
/* Folds that, once the caller has added the comparisons. */
void series_result_fold(const struct series_result *result, struct outcome *outcome);

#endif
