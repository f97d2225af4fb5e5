/* SPDX-License-Identifier: MIT */
/* Whether a job really ran under pressure. docs/results.md gives the reasons for the numbers. */
#ifndef RUN_PRESSURE_EVIDENCE_H
#define RUN_PRESSURE_EVIDENCE_H

#include "probe/sample.h"
#include "workload/workload.h"

/* A job must show this share of the swap-ins that are expected, and at least this much memory. */
#define SWAP_IN_SHARE 0.25
#define LEAST_SWAPPED_IN (2 << 20)

/* What the host did to a job's machine while the job ran. */
struct pressure_seen {
	const struct sample *rise;
	uint64_t limit, page_size;
	bool from_file; /* its pages come back from a file, and not from swap */

	/* Over all machines that share @limit. The counts are since they started. */
	uint64_t footprint;
	struct number most_aged, evicted;
};

/* Counts in one of those machines, by its latest @sample. */
void pressure_seen_add(struct pressure_seen *seen, const struct sample *sample, uint64_t footprint);

/* Adds each piece of evidence to @list, and a reason to @verdict for each that does not hold. */
void judge_pressure(const struct job *job, struct pressure_seen seen, struct verdict *verdict,
		    evidence_list *list);
/* The pages that each kind of reclaim took, and which kind took the most. */
struct reclaim describe_reclaim(const struct sample *rise, bool by_node);

#endif
