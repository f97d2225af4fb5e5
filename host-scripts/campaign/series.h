/* SPDX-License-Identifier: MIT */
/* kvmpress series: builds the kernel before and after some patches, checks both, and compares. */
#ifndef CAMPAIGN_SERIES_H
#define CAMPAIGN_SERIES_H

#include "campaign/ab.h"
#include "kernel/build.h"
#include "result/series-result.h"

/* The labels in the comparison. */
#define BASE_LABEL "base"
#define TIP_LABEL "patched"

struct series_order {
	struct build_order build;
	/* Without a kernel or an architecture. Its output is the root, or NULL for a new one. */
	struct run_spec checks;
	struct strv arches; /* none for this machine's */
	uint64_t cost_runs; /* of each side; 0 for no comparison */
	bool each;
	const char *gate; /* --fail-if-worse, to be shown; may be NULL */
	bool every_mode;  /* --matrix mmu */
	bool no_reclaim, reuse_base;
	struct more_rounds more;
};

/*
 * Does what the root still lacks. @ended sees the result of each run. After a failure, @result has
 * the steps and comparisons that were completed. Free it and @source then too.
 */
int series_run(const struct series_order *order, struct kernel_source *source,
	       struct series_result *result, void (*ended)(const struct result *result),
	       struct error *err);

#endif
