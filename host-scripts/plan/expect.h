/* SPDX-License-Identifier: MIT */
/* What a phase's reads must cost a guest that cannot keep them all resident. */
#ifndef PLAN_EXPECT_H
#define PLAN_EXPECT_H

#include "plan/plan.h"

/* How many clients ask for the same keys in step. They share each fault, and each miss. */
uint64_t clients_in_step(const struct load_options *load);

/* The share of uniform gets that miss, as their keys were never stored or have been evicted. */
double expect_miss_share(const struct phase *phase);

/* The pages swapped in for each hit, if the host keeps exactly the most popular items. */
double expect_swap_ins_per_hit(const struct phase *phase, uint64_t limit, uint64_t page_size);

#endif
