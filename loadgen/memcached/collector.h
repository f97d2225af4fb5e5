/* SPDX-License-Identifier: MIT */
/*
 * Collects the threads' measurements. Each thread submits its own once a second, so the lock
 * is never taken per request. A second is complete when every thread has moved past it.
 */
#ifndef LOAD_COLLECTOR_H
#define LOAD_COLLECTOR_H

#include <pthread.h>

#include "loadgen/memcached/stats.h"

#define THREAD_ENDED UINT64_MAX
#define MAX_EXAMPLES 5

enum example_kind {
	EXAMPLE_CORRUPT,
	EXAMPLE_MISSING,
	EXAMPLE_KINDS
};

/* Everything so far. */
struct totals {
	struct stats stats;
	struct strv examples[EXAMPLE_KINDS];
};

struct collector {
	pthread_mutex_t lock;
	struct totals totals;
	struct open_second *open; /* by ascending index */
	uint64_t *positions;	  /* the second that each thread is in */
	size_t threads;
	uint64_t next, end; /* the seconds from next to end - 1 have not been taken */
};

void collector_init(struct collector *collector, size_t threads);
void collector_free(struct collector *collector);

/* Adds what @thread measured in its current second, and moves it to @next or THREAD_ENDED. */
void collector_add(struct collector *collector, size_t thread, const struct stats *stats,
		   uint64_t next);
/* Keeps the first few distinct ones of each kind. */
void collector_add_example(struct collector *collector, enum example_kind kind, const char *text);

/* Overwrites @stats with the next complete second, if there is one. */
bool collector_take_second(struct collector *collector, struct stats *stats, uint64_t *index);
/* Overwrites @totals. */
void collector_copy_totals(struct collector *collector, struct totals *totals);
void totals_free(struct totals *totals);

#endif
