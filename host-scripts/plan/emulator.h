/* SPDX-License-Identifier: MIT */
/* What depends on the version of the QEMU that emulates the lab. */
#ifndef PLAN_EMULATOR_H
#define PLAN_EMULATOR_H

#include "plan/plan.h"

static inline bool emulator_has(const struct facts *facts, struct qemu_fault fault)
{
	return facts->runs_on == RUNS_ON_EMULATOR && qemu_has_fault(facts->emulator, fault);
}

void emulator_warn(struct plan *plan);

/* What the lab's device tree gets, or NULL. emulator_warn() says if it has to do without. */
const struct tree_patch *emulator_tree_patch(const struct plan *plan);

/* Whether the lab's CPUs must take turns in one thread of QEMU's. */
bool emulator_needs_one_thread(const struct plan *plan);

#endif
