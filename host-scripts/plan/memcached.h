/* SPDX-License-Identifier: MIT */
#ifndef PLAN_MEMCACHED_H
#define PLAN_MEMCACHED_H

#include "plan/plan.h"

/* Sizes memcached for the phases. Gives its command line, and the footprints. */
int plan_memcached(struct plan *plan, struct error *err);

#endif
