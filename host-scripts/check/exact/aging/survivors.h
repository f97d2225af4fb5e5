/* SPDX-License-Identifier: MIT */
/* No file shows the answer of reclaim's methods, so they evict, and what stays is young. */
#ifndef CHECK_EXACT_AGING_SURVIVORS_H
#define CHECK_EXACT_AGING_SURVIVORS_H

#include "check/exact/model/model.h"

/* It takes those out of @chosen that give no answer. */
int survivors_read(struct model *model, bool *chosen, bool *young, struct error *err);
/* The guest has just read them all, and reclaim has been over them. */
int survivors_expect_all(struct model *model, const bool *chosen, struct error *err);

/*
 * Makes pages old in the only way that such a method has: the guest reads them, and @scan_once has
 * reclaim look at each once. That must find them all young, and take none.
 */
int survivors_use_up(struct model *model, const bool *chosen,
		     int (*scan_once)(struct model *model, struct error *err), struct error *err);

#endif
