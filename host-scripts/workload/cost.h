/* SPDX-License-Identifier: MIT */
/* The workload "cost", as the planner and the bare guest's agent both read it. */
#ifndef WORKLOAD_COST_H
#define WORKLOAD_COST_H

#include "common/error.h"

/* 64K with pages of 4K, and 1M with pages of 64K, which is below the PMD's size everywhere. */
#define MTHP_PAGES 16

enum folio_size {
	FOLIO_SMALL,
	FOLIO_MTHP, /* KVM maps it page by page, so the figures are for each small page */
	FOLIO_PMD,
};

struct cost_memory {
	const char *name;
	const char *pages; /* what the plan calls them */
	enum folio_size folio;
	bool shmem;
};

struct cost_options {
	const struct cost_memory *memory;
	uint64_t pages, rounds;
	bool no_aging, no_eviction;
	bool may_find_nothing; /* the planner sets this */
};

/* @args ends with NULL. */
int cost_options_parse(struct cost_options *options, char *const *args, struct error *err);

#endif
