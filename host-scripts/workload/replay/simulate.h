/* SPDX-License-Identifier: MIT */
/* The refaults that two known policies would take on a list, with room for @kept of its pages. */
#ifndef WORKLOAD_REPLAY_SIMULATE_H
#define WORKLOAD_REPLAY_SIMULATE_H

#include "workload/replay/access-list.h"

/* Exact LRU, which goes through the fill and the warm-up as the kernel does. @kept is not 0. */
uint64_t simulate_lru(const uint32_t *accesses, struct list_shape shape, uint64_t kept);
/*
 * Belady's rule, which evicts the page that is needed again last. It starts the measured part with
 * the pages that are needed first, so no policy takes fewer, whatever it did in the warm-up.
 */
uint64_t simulate_optimum(const uint32_t *accesses, struct list_shape shape, uint64_t kept);

#endif
