/* SPDX-License-Identifier: MIT */
/* Makes a failing list of steps as short as it can. */
#ifndef CHECK_EXACT_LIST_SHRINK_H
#define CHECK_EXACT_LIST_SHRINK_H

#include "check/exact/list/step-list.h"

/* Returns whether @candidate fails too. It may then cut off the steps that were not reached. */
typedef bool list_trial(struct step_list *candidate, void *context);

/* Replaces @list with each smaller one that fails, until none does. Returns whether any did. */
bool step_list_shrink(struct step_list *list, list_trial *fails, void *context);

#endif
