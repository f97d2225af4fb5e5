/* SPDX-License-Identifier: MIT */
/* What the verdicts of single runs mean for a comparison of them. */
#ifndef ANALYSIS_SIDES_H
#define ANALYSIS_SIDES_H

#include "analysis/comparison.h"
#include "result/outcome.h"

/*
 * Adds a part to @outcome for each label, and below that one for each run. Their verdicts count
 * under a gate, and if the runs are the caller's own. Otherwise they are only left out.
 */
void sides_judge(const struct comparison *comparison, struct outcome *outcome);

#endif
