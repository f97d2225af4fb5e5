/* SPDX-License-Identifier: MIT */
/* One way to make the host age a guest's pages. */
#ifndef HOST_AGING_DRIVER_H
#define HOST_AGING_DRIVER_H

#include "host/journal.h"

struct aging_target {
	const char *cgroup; /* its path */
	unsigned int node;
	pid_t qemu;
	uint64_t ram, ram_size; /* as addresses in QEMU */
};

struct aging_order {
	const struct aging_driver *driver;
	const struct aging_target *targets;
	size_t target_count;
	uint64_t interval_ms; /* from the start of one round of the targets to that of the next */
	uint64_t amount;      /* for memory.reclaim */
	uint64_t rounds;      /* 0 for no end */
};

/* It has either pass(), or start() and stop(). */
struct aging_driver {
	const char *name;
	/* Fails with STATUS_SKIP. @cgroup is any of ours. */
	int (*check)(const char *cgroup, struct error *err);
	/* Returns 0 or -1 with errno. Leaves @ns, its time, at 0 if it turned out to do nothing. */
	int (*pass)(const struct aging_order *order, const struct aging_target *target,
		    uint64_t *ns);
	/* Returns the kernel thread that does the aging, or -1. */
	pid_t (*start)(const struct aging_order *order, struct journal *journal, struct error *err);
	int (*stop)(struct error *err);
};

extern const struct aging_driver lru_gen_driver, reclaim_driver, damon_driver;

/* NULL for "none". */
const struct aging_driver *aging_driver_find(const char *name);

#endif
