/* SPDX-License-Identifier: MIT */
/*
 * The two ways to carry out a plan. Each fails only if nothing was started; from then on, whatever
 * goes wrong is a reason in the record's verdict.
 */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "run/record.h"

int run_native(struct record *record, const struct plan *plan, struct error *err);
/* Boots the lab on @kernel, and has it do run_native(). */
int run_in_lab(struct record *record, const struct plan *plan, const char *kernel,
	       struct error *err);

#endif
