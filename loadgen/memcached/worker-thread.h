/* SPDX-License-Identifier: MIT */
/* Creates, runs and frees a worker thread. */
#ifndef LOAD_WORKER_THREAD_H
#define LOAD_WORKER_THREAD_H

#include "loadgen/memcached/worker-state.h"

struct worker *worker_new(struct team *team, size_t index);
/* Opens the clients' connections and files. */
int worker_prepare(struct worker *worker, struct error *err);
/* The thread's function. It posts team.ready, then waits for team.go. */
void *worker_main(void *argument);
void worker_free(struct worker *worker);

#endif
