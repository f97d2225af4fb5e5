/* SPDX-License-Identifier: MIT */
/* Every size and command line of a run, as a pure function of a scenario and facts. */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "loadgen/memcached/options.h"
#include "plan/facts.h"
#include "plan/scenario.h"

#define MEMCACHED_SOCKET "/var/run/memcached/memcached.sock"
/* Holds the journal, and the swap file unless the scenario names a folder. */
#define STATE_FOLDER "/var/lib/kvmpress"

struct phase {
	const char *name;
	struct strv argv;
	struct load_options load; /* points into argv */
	uint64_t requests;	  /* in all; 0 under --test-time */
	bool measured;		  /* it reads, so it must show evidence of pressure */

	/* The cache as this phase finds it, or leaves it if it writes too. */
	double items, slab_bytes, value_size;
	uint64_t stored_keys; /* of those that it reads, the ones surely stored before it */
	bool may_expire;

	uint64_t footprint;
	double swap_ins_per_hit; /* the pages that the plan expects */
};

struct swap_plan {
	uint64_t needed;
	const char *folder; /* where to make a swap file, or NULL to use what there is */
	uint64_t file_size;
};

struct plan {
	const struct scenario *scenario;
	const struct facts *facts;
	struct phase *phases;
	size_t phase_count;
	struct strv memcached;
	uint64_t footprint, limit, guest_memory;
	uint64_t boot_timeout, stall_timeout; /* in seconds */
	const struct node *node;
	struct swap_plan swap;
	struct strv warnings;
};

/* @scenario and @facts must outlive @plan, which is to be freed after a failure too. */
int plan_make(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
	      struct error *err);
void plan_free(struct plan *plan);

#endif
