/* SPDX-License-Identifier: MIT */
/* The data of a worker thread, and the data that all workers of a run share. */
#ifndef LOAD_WORKER_STATE_H
#define LOAD_WORKER_STATE_H

#include <semaphore.h>
#include <stdatomic.h>

#include "common/clock.h"
#include "loadgen/memcached/collector.h"
#include "loadgen/memcached/socket.h"

/* An engine never sleeps longer than this, so that its worker sees a stop or a time-out. */
#define TICK_NS (100 * NS_PER_MS)

/* What the workers of one run share. */
struct team {
	const struct load_options *options;
	const struct engine *engine;
	struct endpoint endpoint;
	uint64_t run_number; /* from 1 */
	unsigned int seed;
	sem_t ready, go;
	int ended_fd;		  /* an eventfd that counts the workers that have ended */
	uint64_t start, deadline; /* set before go */
	atomic_bool stop;
	struct collector collector;
};

struct worker {
	uint64_t now; /* when the engine last woke */
	uint64_t second, second_end, next_check;
	size_t busy; /* clients that have not finished */
	struct team *team;
	const struct load_options *options;
	size_t index;
	struct client *clients;
	struct key key;
	size_t examples[EXAMPLE_KINDS];
	pthread_t thread;
	bool failed;
	struct error err;
	struct stats stats;
};

#endif
