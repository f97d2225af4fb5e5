/* SPDX-License-Identifier: MIT */
/* The kernel's threads that scan memory in their own time, made to scan the guest's now. */
#ifndef CHECK_EXACT_MODEL_DAEMONS_H
#define CHECK_EXACT_MODEL_DAEMONS_H

#include "check/exact/model/model.h"

/* khugepaged goes over the chosen pages, which must be whole THPs' worth. */
int khugepaged_scan(struct model *model, const bool *chosen, struct error *err);

/* Fails with STATUS_SKIP. */
int ksm_check(const struct exact *exact, struct error *err);
/* ksmd goes over all mergeable memory until it has merged what it can. */
int ksm_scan(struct exact *exact, bool use_zero_pages, struct error *err);

#endif
