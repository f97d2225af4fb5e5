/* SPDX-License-Identifier: MIT */
/* What an exact check has the host's LRU lists do. */
#ifndef CHECK_EXACT_MODEL_LRU_H
#define CHECK_EXACT_MODEL_LRU_H

#include "check/exact/model/model.h"

/* Empties every CPU's batches of pages that are on their way to an LRU list. */
void lru_drain(const struct exact *exact);
/* Waits until each chosen page is on its list, with no I/O under way. It has then looked. */
int lru_settle(struct model *model, const bool *chosen, struct error *err);
/* MADV_COLD on all pages. KVM is not told, unless this splits a folio. */
void lru_make_cold(const struct model *model);

/* One write to memory.reclaim. That the kernel finds less to take is no failure. */
int lru_reclaim(const struct exact *exact, size_t pages, struct error *err);
/* One pass of lru_gen, which walks the page tables if MGLRU is set to. */
int lru_new_generation(const struct exact *exact, struct error *err);
/*
 * The same with a walk such as reclaim makes, which leaves out what it thinks is idle.
 * Linux 6.12 refuses it unless the oldest generation has been evicted.
 */
int lru_new_generation_unforced(const struct exact *exact, struct error *err);
bool lru_can_walk(const struct exact *exact);
/* A walk or, where there is none, reclaim, which ages pages until it has found some to take. */
int lru_age(const struct exact *exact, struct error *err);
/* How many of the cgroup's pages kswapd has scanned. */
uint64_t lru_kswapd_scans(const struct exact *exact);

#endif
