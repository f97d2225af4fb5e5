/* SPDX-License-Identifier: MIT */
/* A thread of a run: its clients, its clock, and what it has measured in the current second. */
#ifndef LOAD_WORKER_H
#define LOAD_WORKER_H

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

struct worker *worker_new(struct team *team, size_t index);
/* Opens the clients' connections and files. */
int worker_prepare(struct worker *worker, struct error *err);
/* The thread's function. It posts team.ready, then waits for team.go. */
void *worker_main(void *argument);
void worker_free(struct worker *worker);

void worker_end_second(struct worker *worker, uint64_t next);
int worker_check_clients(struct worker *worker, struct error *err);

/* An engine calls this when it wakes, before it hands over what has arrived. */
static inline void worker_wake(struct worker *worker)
{
	worker->now = clock_ns();
	if (worker->now >= worker->second_end)
		worker_end_second(worker, (worker->now - worker->team->start) / NS_PER_SEC);
}

/* And this before it sleeps again. Fails if the server has been silent for too long. */
static inline int worker_check(struct worker *worker, struct error *err)
{
	return worker->now < worker->next_check ? 0 : worker_check_clients(worker, err);
}

static inline bool worker_running(const struct worker *worker)
{
	return worker->busy && !atomic_load_explicit(&worker->team->stop, memory_order_relaxed);
}

/* How long the engine may sleep under --rate-limiting, in nanoseconds. */
uint64_t worker_time_to_next_request(const struct worker *worker);

#endif
