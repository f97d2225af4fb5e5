/* SPDX-License-Identifier: MIT */
/* The part of a plan that is about swap. */
#ifndef PLAN_SWAP_PLAN_H
#define PLAN_SWAP_PLAN_H

#include "plan/plan.h"

/* Decides between existing swap and a file of our own. Needs the guests' size and limit. */
int plan_swap(struct plan *plan, struct error *err);

/* All that a guest of @memory can take of its host, with QEMU's own. */
uint64_t guest_host_memory(uint64_t memory);

#endif
