/* SPDX-License-Identifier: MIT */
#ifndef PLAN_MEMCACHED_H
#define PLAN_MEMCACHED_H

#include "plan/plan.h"

/* Sizes memcached for the phases. Gives its command line, and the footprints. */
int plan_memcached(struct plan *plan, struct error *err);

/*
 * Takes a flag with a value out of memcached's @args, however spelt. Returns whether it was there.
 */
bool memcached_args_drop(struct strv *args, const char *letter, const char *name);

#endif
