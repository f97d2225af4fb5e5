/* SPDX-License-Identifier: MIT */
/* What MGLRU's methods share. */
#ifndef CHECK_EXACT_AGING_MGLRU_H
#define CHECK_EXACT_AGING_MGLRU_H

#include "check/exact/model/model.h"
#include "kernelfs/generations.h"
#include "kernelfs/mm-settings.h"

/* A patch may add a bit for what it does in rmap or look-around, which must stay on. */
#define WALK_BITS (LRU_GEN_WALK | LRU_GEN_NONLEAF)

/* Fails with STATUS_SKIP. */
int mglru_check(struct exact *exact, struct error *err);
int mglru_advance(const struct exact *exact, int generations, struct error *err);
/* Takes each page that is not found young into the oldest generation, with nothing to shield it. */
int mglru_make_oldest(const struct exact *exact, struct error *err);
/* Evicts all but that many of the youngest generations. */
int mglru_evict(const struct exact *exact, int kept, struct error *err);
/* With the walk off, has reclaim look at each page once. */
int mglru_scan_once(struct model *model, struct error *err);

/* Makes MGLRU protect the chosen pages for one access. */
void mglru_make_working_set(const struct model *model, const bool *chosen);
/* Which group of @size pages that page is in, going by its host address. */
size_t mglru_group_of(const struct model *model, size_t page, size_t size);
/* Cuts the chosen pages into VMAs of such groups. */
void mglru_cut_into_vmas(struct model *model, const bool *chosen, size_t size);
/* Cuts all that goes to swap into VMAs of whole folios: one, or as many as fit in @most pages. */
int mglru_cut_by_folios(struct model *model, size_t most, struct error *err);

#endif
