/* SPDX-License-Identifier: MIT */
/* A driver is one way to make the host age or evict a guest's pages. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "host/journal.h"
#include "kernelfs/target.h"
#include "support/stopwatch.h"

struct aging_order {
	const struct aging_driver *driver;
	const struct target *targets;
	size_t target_count;
	uint64_t interval_ms; /* from the start of one round of the targets to that of the next */
	uint64_t amount;      /* for each pass, if the driver takes one */
	uint64_t rounds;      /* 0 for no end */
};

/* It has either pass(), or start() and stop(). auto_driver has only a name; see driver_choose(). */
struct aging_driver {
	const char *name;
	bool takes_amount;
	/* Fails with STATUS_SKIP. @cgroup is any of ours. */
	int (*check)(const char *cgroup, struct error *err);
	/* May be NULL. Returns a descriptor for every pass, so that none pays for finding it. */
	int (*open)(void);
	/* Returns 0 or -1 with errno. Leaves @watch alone if it turned out to do nothing. */
	int (*pass)(int fd, const struct aging_order *order, const struct target *target,
		    struct stopwatch *watch);
	/* Returns the kernel thread that does the aging, or -1. */
	pid_t (*start)(const struct aging_order *order, struct journal *journal, struct error *err);
	int (*stop)(struct error *err);
};

extern const struct aging_driver lru_gen_driver, reclaim_driver, damon_driver, page_idle_driver,
	auto_driver;

#endif
