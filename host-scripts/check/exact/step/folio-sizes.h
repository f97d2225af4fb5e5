/* SPDX-License-Identifier: MIT */
/* Which sizes of folio the step "allocate" can ask for. */
#ifndef CHECK_EXACT_STEP_FOLIO_SIZES_H
#define CHECK_EXACT_STEP_FOLIO_SIZES_H

#include "check/exact/exact.h"

/* Fails with STATUS_SKIP unless this host can be asked for such folios in @store. */
int folio_size_check(const struct exact *exact, enum store store, uint64_t size, struct error *err);
/* Has a fault in memory that asks for THPs take that size, or puts the settings back. */
int folio_size_set(struct exact *exact, enum store store, uint64_t size, struct error *err);
void folio_size_unset(struct exact *exact, enum store store, uint64_t size);

#endif
