/* SPDX-License-Identifier: MIT */
/* The verdict on a patch series. */
#ifndef RESULT_PATCH_OUTCOME_H
#define RESULT_PATCH_OUTCOME_H

#include "result/outcome.h"
#include "result/patch-result.h"

/* Gives @outcome a part for each architecture, and below that for each step. */
void patch_result_outcome(const struct patch_result *result, struct outcome *outcome);
/* Folds that, once the caller has added the comparisons of cost. */
void patch_result_fold(const struct patch_result *result, struct outcome *outcome);

#endif
