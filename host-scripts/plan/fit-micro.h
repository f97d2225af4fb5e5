/* SPDX-License-Identifier: MIT */
/* The part of fitting that rewrites the flags of kvmpress-micro. */
#ifndef PLAN_FIT_MICRO_H
#define PLAN_FIT_MICRO_H

#include "plan/plan.h"

struct micro_fit {
	uint64_t guest_room, host_room; /* what may be resident */
	uint64_t most_memory, most_seconds;
	bool emulated;
};

/* @plan is the workload of @scenario as it is now. */
int fit_micros(struct scenario *scenario, const struct plan *plan, const struct micro_fit *how,
	       struct error *err);

#endif
