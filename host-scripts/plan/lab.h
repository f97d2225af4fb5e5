/* SPDX-License-Identifier: MIT */
/* The lab is an emulated host, sized for the scenario that will run inside it. */
#ifndef PLAN_LAB_H
#define PLAN_LAB_H

#include "plan/plan.h"

#define LAB_SWAP_DEVICE "/dev/vda"

/* Fills in @facts as the lab will have them, and makes the plan that it will make for itself. */
int plan_make_for_lab(struct plan *plan, const struct scenario *scenario, const struct arch *arch,
		      struct facts *facts, struct error *err);

static inline uint64_t lab_memory(const struct plan *plan)
{
	return plan->facts->nodes[0].memory;
}

static inline uint64_t lab_swap_size(const struct plan *plan)
{
	return plan->facts->swaps[0].size;
}

#endif
