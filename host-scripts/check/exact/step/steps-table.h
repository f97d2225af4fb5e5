/* SPDX-License-Identifier: MIT */
/* The table of steps. */
#ifndef CHECK_EXACT_STEP_STEPS_TABLE_H
#define CHECK_EXACT_STEP_STEPS_TABLE_H

#include "check/exact/step/step.h"

/* It ends with NULL. */
extern const struct step_kind *const step_kinds[];

#endif
