/* SPDX-License-Identifier: MIT */
/* The lab is an emulated host, sized for the scenario that will run inside it. */
#ifndef PLAN_LAB_PLAN_H
#define PLAN_LAB_PLAN_H

#include "plan/planner.h"

#define LAB_SWAP_DEVICE "/dev/vda"
#define LAB_DISK_DEVICE "/dev/vdb" /* guest.disk */

/*
 * A lab with the scenario's CPUs and nodes, and with no end to its memory or swap. @emulator is the
 * version of its QEMU, as in struct facts.
 */
int lab_facts(struct facts *facts, const struct scenario *scenario, const struct arch *arch,
	      unsigned int emulator, struct error *err);
/* Fills in @facts as the lab will have them, and makes the plan that it will make for itself. */
int plan_make_for_lab(struct plan *plan, const struct scenario *scenario, const struct arch *arch,
		      unsigned int emulator, struct facts *facts, struct error *err);

bool lab_has_scratch_disk(const struct scenario *scenario);

static inline uint64_t lab_memory(const struct plan *plan)
{
	return plan->facts->node_count * plan->facts->nodes[0].memory;
}

/* The first page holds the header, and none is larger than 64K. */
static inline uint64_t lab_swap_size(const struct plan *plan)
{
	return ROUND_UP(plan->facts->swaps[0].size, 64 * KIB) + 64 * KIB;
}

#endif
