/* SPDX-License-Identifier: MIT */
#ifndef PLAN_SWAP_H
#define PLAN_SWAP_H

#include "plan/plan.h"

/*
 * Decides between the swap that there is and a file of our own. Needs the guest's size and limit.
 */
int plan_swap(struct plan *plan, struct error *err);

/* What a guest of @memory takes on the host, with QEMU's own. */
uint64_t guest_host_memory(uint64_t memory);

#endif
