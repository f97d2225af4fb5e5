/* SPDX-License-Identifier: MIT */
/* The rules by which a phase is judged. docs/results.md gives the reasons for the numbers. */
#ifndef RUN_VERDICT_H
#define RUN_VERDICT_H

#include "host/probes/probes.h"
#include "plan/plan.h"
#include "result/result.h"

/* Of the swap-ins that the plan expects, and never less than this much memory. */
#define SWAP_IN_SHARE 0.25
#define LEAST_SWAPPED_IN (2 << 20)

/* One guest's part of a phase. */
struct measured {
	const struct phase *phase;
	const json_t *totals;	       /* the load's report */
	const json_t *server;	       /* memcached's statistics afterwards, or NULL */
	const struct sample *counters; /* their rise */
	uint64_t limit, page_size;
	size_t guest;
};

/* Whether anything came back wrong or went missing. It holds for part of a phase too. */
void judge_data(struct result *result, const struct measured *measured);
/* Whether the guest was under pressure. Adds each figure, beside its bound, to @list. */
void judge_evidence(struct result *result, const struct measured *measured, json_t *list);

/* The same for whether the workload did its work. */
void judge_work(struct result *result, const struct measured *measured, json_t *list);

/*
 * The guest's own swap-ins, or a lower bound. Returns the counter used, or NULL if there is none.
 */
const char *guest_swap_ins(const struct sample *host, uint64_t *pages);

#endif
