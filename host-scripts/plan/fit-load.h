/* SPDX-License-Identifier: MIT */
/* The part of fitting that rewrites the phases' flags. */
#ifndef PLAN_FIT_LOAD_H
#define PLAN_FIT_LOAD_H

#include "plan/plan.h"

struct load_fit {
	double keys, threads;		      /* factors */
	uint64_t most_requests, most_seconds; /* for each phase but one that fills the cache */
};

/* @plan is the workload of @scenario as it is now. */
int fit_loads(struct scenario *scenario, const struct plan *plan, const struct load_fit *how,
	      struct error *err);

#endif
