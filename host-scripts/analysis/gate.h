/* SPDX-License-Identifier: MIT */
/* Turns a comparison into a verdict, and so into an exit code. */
#ifndef ANALYSIS_GATE_H
#define ANALYSIS_GATE_H

#include "analysis/comparison.h"
#include "result/outcome.h"

/* Gives @outcome a part for each side and each contrast, and folds them. */
void gate_judge(const struct comparison *comparison, struct outcome *outcome);
/* Loads the caller's own runs from @folder, and does the same. Free @comparison in any case. */
int gate_judge_folder(struct comparison *comparison, const char *folder, const char *base_label,
		      double percent, struct outcome *outcome, struct error *err);
/* Whether one of those runs has failed where the base's did not. */
bool gate_has_failed_run(const char *folder, const char *base_label);
/* Whether only noise keeps those runs from a verdict, so that more of them could give one. */
bool gate_is_undecided(const char *folder, const char *base_label, double percent);

#endif
