/* SPDX-License-Identifier: MIT */
/*
 * A real CPU may keep a translation through our flush, and then does not set the accessed bit
 * again. It may also set the bit of a page that it has only guessed at. Neither is the kernel's
 * fault, and the emulator does neither.
 */
#ifndef CHECK_EXACT_REAL_CPU_H
#define CHECK_EXACT_REAL_CPU_H

#include "check/exact/list/step-list.h"

/* As step_list_run(), but what the CPU may have caused is STATUS_INVALID, and never a failure. */
int step_list_run_fairly(struct exact *exact, const struct step_list *list, enum list_rigour rigour,
			 struct list_outcome *outcome, struct error *err);

#endif
