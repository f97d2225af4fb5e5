/* SPDX-License-Identifier: MIT */
/* The interface for workloads, each of which runs in a child process under supervisor.c. */
#ifndef MICRO_WORK_H
#define MICRO_WORK_H

#include <stdatomic.h>

#include "common/clock.h"
#include "common/evidence.h"
#include "common/units.h"
#include "loadgen/micro/options.h"

/* In memory that the supervisor shares. */
struct progress {
	atomic_uint_least64_t pulse; /* rises while the work makes progress */
	_Atomic double done;	     /* the share of the work, from 0 to 1 */
	atomic_bool stop;
};

struct work {
	const struct micro_options *options;
	const char *folder; /* new, and removed afterwards; NULL if it takes no --folder */
	struct progress *progress;
	int supervisor;
	uint64_t start;
	json_t *results;
};

typedef int workload(struct work *work, struct error *err);

workload anon_run, truncate_run, chase_run, os_run, exec_run;

/* The set-up is over. Returns when the measured part may start, as does --runtime. */
void work_begin(struct work *work);

/* To be called now and then, from any thread. Returns false once it is time to stop. */
bool work_continues(const struct work *work);

/* @better is "higher", "lower" or "neither". */
void work_metric(struct work *work, const char *name, double value, const char *unit,
		 const char *better);
void work_count(struct work *work, const char *name, uint64_t count, const char *unit);
void work_unmeasured(struct work *work, const char *name, const char *reason);
void work_warn(struct work *work, const char *format, ...) PRINTF(2, 3);
/* Unless all of these hold, the work proves nothing. */
void work_evidence(struct work *work, struct evidence evidence);
/* Hands over the results so far, so that they outlive a crash. */
void work_publish(const struct work *work);

/* New anonymous memory that is not yet faulted in, or NULL. */
void *work_map(uint64_t size, struct error *err);
/* The minor and major page faults of this process. */
uint64_t faults_so_far(void);

/* Each seed gives a sequence of its own: this is SplitMix64. */
static inline uint64_t random_below(uint64_t *seed, uint64_t bound)
{
	uint64_t x = *seed += 0x9e3779b97f4a7c15;

	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
	x = (x ^ x >> 27) * 0x94d049bb133111eb;
	return (uint64_t)((unsigned __int128)(x ^ x >> 31) * bound >> 64);
}

#endif
