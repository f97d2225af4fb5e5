/* SPDX-License-Identifier: MIT */
/* What a comparison means for an exit code. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/comparison.h"
#include "result/result.h"

/*
 * Whether one side is worse by at least @percent: STATUS_FAIL if it is, STATUS_INVALID if that
 * could not have been seen, and STATUS_SKIP if the row is not judged or has no direction.
 */
enum status gate_side(const struct row *row, size_t index, double percent);
/* Adds a reason to @verdict for each thing amiss. @percent is negative if there is no gate. */
void gate_judge(const struct comparison *comparison, double percent, struct result *verdict);

#endif
