/* SPDX-License-Identifier: MIT */
/* A worker's clock, which its engine calls on every turn: seconds, time-outs and the rate. */
#ifndef LOAD_WORKER_H
#define LOAD_WORKER_H

#include "loadgen/memcached/wire.h"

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
