/* SPDX-License-Identifier: MIT */
/* What a plan depends on in a host. */
#ifndef PLAN_FACTS_H
#define PLAN_FACTS_H

#include <limits.h>

#include "plan/arch.h"
#include "support/idset.h"

#define MAX_NODES 64
#define MAX_SWAPS 32 /* the kernel's own limit */

enum runs_on {
	RUNS_ON_METAL,
	RUNS_ON_VM,
	RUNS_ON_EMULATOR
};

/* Only as much of a node as our cpuset allows. */
struct node {
	unsigned int id;
	struct idset cpus; /* those that are online */
	uint64_t memory;
	uint64_t room; /* what programs can have of it: all that is free or can be evicted */
	unsigned int distances[MAX_NODES]; /* to each of facts.nodes */
};

struct swap_area {
	char path[PATH_MAX];
	bool partition;
	uint64_t size, used;
	int priority;
};

struct facts {
	const struct arch *arch;
	enum runs_on runs_on;
	uint64_t page_size;
	bool numa; /* else there is one node, and nothing can be bound to it */
	struct node nodes[MAX_NODES];
	size_t node_count;
	struct swap_area swaps[MAX_SWAPS];
	size_t swap_count;
	bool zswap;
	const char *clock_append; /* tells an emulated lab the rate of its clock; may be NULL */
};

#endif
