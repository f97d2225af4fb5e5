/* SPDX-License-Identifier: MIT */
/* Counts the samples of aging and reclaim by function, as perf report's Children and Self do. */
#ifndef PROBE_PROFILE_TALLY_H
#define PROBE_PROFILE_TALLY_H

#include "kernelfs/kallsyms.h"
#include "result/result.h"

struct function_count {
	uint32_t self, children;
	uint32_t last_sample; /* so that a function that recurses counts once */
	enum {
		NOT_LOOKED_AT,
		STARTS_RECLAIM,
		ORDINARY
	} kind;
};

struct profile_tally {
	const struct kallsyms *symbols;
	struct function_count *counts; /* one for each of the symbols */
	uint32_t samples;
};

void profile_tally_init(struct profile_tally *tally, const struct kallsyms *symbols);
/* @stack starts with the innermost address. One that is not in aging or reclaim is left out. */
void profile_tally_add(struct profile_tally *tally, const uint64_t *stack, size_t depth);
/* @profile starts as all zeroes. */
void profile_tally_store(const struct profile_tally *tally, struct profile *profile);
void profile_tally_free(struct profile_tally *tally);

#endif
