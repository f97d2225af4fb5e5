/* SPDX-License-Identifier: MIT */
/* Every size and command line of a run, as a pure function of a scenario and facts. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "loadgen/memcached/options.h"
#include "loadgen/micro/options.h"
#include "plan/facts.h"
#include "plan/scenario.h"

#define MEMCACHED_SOCKET "/var/run/memcached/memcached.sock"
/* An image has the program of a phase in a folder of the phase's name, in this one. */
#define PHASE_FOLDER "/phase/"
/* Holds the journal, and the swap file unless the scenario names a folder. */
#define STATE_FOLDER "/var/lib/kvmpress"

struct phase {
	const char *name;
	struct strv argv;
	bool is_load, on_host;
	struct load_options load; /* these point into argv, and one of them is all zeroes */
	struct micro_options micro;
	uint64_t requests;   /* in all; 0 under --test-time */
	struct strv warm_up; /* runs first, and is not counted; may be empty */
	uint64_t warm_up_seconds;
	bool measured; /* it does more than fill the cache, so it must show evidence */
	bool pressed;  /* of pressure, and not only of its work */

	/* The cache as this phase finds it, or leaves it if it writes too. */
	double items, slab_bytes, value_size;
	uint64_t stored_keys; /* of those that it reads, the ones surely stored before it */
	bool may_expire;
	bool stores_all; /* it is sure to store every key of its range */

	uint64_t footprint;
	double evicted_share;	 /* of the items stored, those that memcached has no room for */
	double swap_ins_per_hit; /* the pages that the plan expects */
};

struct swap_plan {
	uint64_t needed;
	const char *folder; /* where to make a swap file, or NULL to use what there is */
	uint64_t file_size;
};

/* Where a guest runs. */
struct place {
	const struct node *node; /* of its memory */
	unsigned int neighbours; /* the guests on that node, with this one */
	struct idset cpus;	 /* for QEMU's threads */
	struct idset vcpus;	 /* if not empty, one CPU for each vCPU, and none of those above */
};

/* Sizes and phases are each guest's, but for the swap. */
struct plan {
	const struct scenario *scenario;
	const struct facts *facts;
	struct phase *phases;
	size_t phase_count;
	struct strv memcached;
	uint64_t cache_memory; /* memcached's -m */
	uint64_t footprint, guest_memory;
	uint64_t limit;			      /* 0 if there is none */
	uint64_t guest_demand, host_demand;   /* the most that the phases there hold at once */
	uint64_t scratch_size;		      /* of a disk for the phases' files */
	uint64_t aging_amount;		      /* for each pass of memory.reclaim */
	uint64_t boot_timeout, stall_timeout; /* in seconds */
	struct place *places;		      /* for each guest */
	struct swap_plan swap;
	struct strv warnings;
};

#define for_each_phase(it, plan)                                                                \
	for (struct phase * (it) = (plan)->phases; (it) < (plan)->phases + (plan)->phase_count; \
	     (it)++)

/* Whether its evidence is of the kind that the scenario asks for. A run needs one such phase. */
static inline bool phase_proves(const struct plan *plan, const struct phase *phase)
{
	return pressure_is_asked(plan->scenario) ? phase->pressed : phase->measured;
}

/* @scenario and @facts must outlive @plan, which is to be freed after a failure too. */
int plan_make(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
	      struct error *err);
/* Only the phases, memcached, the footprint and the limit. Of @facts, only the CPUs count. */
int plan_workload(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
		  struct error *err);
void plan_free(struct plan *plan);

#endif
