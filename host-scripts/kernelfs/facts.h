/* SPDX-License-Identifier: MIT */
/* What a plan depends on in a host. */
#ifndef KERNELFS_FACTS_H
#define KERNELFS_FACTS_H

#include <limits.h>

#include "arch/arch.h"
#include "support/idset.h"

#define MAX_NODES 64
#define MAX_SWAPS 32 /* the kernel's own limit */

/* It is set in an emulated lab. On arm64, nothing else tells an emulator from a VM. */
#define LAB_VARIABLE "KVMPRESS_IN_LAB"
/* Its value if the lab's clock advances by one nanosecond with each instruction. */
#define LAB_COUNTED "counted"
/* It has facts.emulator there. */
#define EMULATOR_VARIABLE "KVMPRESS_EMULATOR"

/* With lab.swap = ram, this is a second name of a zram device. */
#define LAB_RAM_SWAP "/dev/ram-swap"

/* Only as much of a node as our cpuset allows. */
struct node {
	unsigned int id;
	struct idset cpus; /* those that are online */
	uint64_t memory;
	uint64_t available;		   /* to programs: all that is free or can be evicted */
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
	unsigned int emulator; /* the version of the QEMU that runs it, if it is a lab */
	bool counted;	       /* its clock counts instructions */
	uint64_t page_size;
	bool numa; /* else there is one node, and nothing can be bound to it */
	struct node nodes[MAX_NODES];
	size_t node_count;
	uint16_t thread_of[MAX_IDS]; /* how far each CPU's number is above its core's lowest */
	struct swap_area swaps[MAX_SWAPS];
	size_t swap_count;
	bool zswap;
	const char *clock_append; /* tells an emulated lab the rate of its clock; may be NULL */
};

/* A core goes by the number of its lowest CPU. */
static inline unsigned int core_of(const struct facts *facts, unsigned int cpu)
{
	return cpu - facts->thread_of[cpu];
}

/* Each CPU charges a cgroup for this much ahead of need, and keeps it (MEMCG_CHARGE_BATCH). */
static inline uint64_t cpu_stock(const struct facts *facts)
{
	return 64 * facts->page_size;
}

static inline bool facts_swap_to_ram(const struct facts *facts)
{
	return facts->swap_count == 1 && streq(facts->swaps[0].path, LAB_RAM_SWAP);
}

/* Whether the same accesses lead to the same refaults in every boot. */
static inline bool host_is_steady(const struct facts *facts)
{
	return facts->runs_on == RUNS_ON_EMULATOR && facts_swap_to_ram(facts) &&
	       facts->node_count == 1 && idset_count(&facts->nodes[0].cpus) == 1;
}

/* Reads this machine's. Nothing here changes it. */
int facts_read(struct facts *facts, struct error *err);
/* What this machine runs on. @own is its architecture. */
enum runs_on facts_runs_on(const struct arch *own);

void facts_read_swaps(struct facts *facts);
/* @text is that of /proc/swaps. */
void facts_parse_swaps(struct facts *facts, const char *text);

/* All that is free or can be evicted, less what kswapd keeps free. If unknown, false and errno. */
bool node_available(unsigned int node, bool with_slab, uint64_t *bytes);

/* Its two parts in pages, from the text of /proc/zoneinfo. */
uint64_t zoneinfo_available(const char *text, unsigned int node);
uint64_t zoneinfo_slab(const char *text, unsigned int node);

#endif
