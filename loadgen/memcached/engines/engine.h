/* SPDX-License-Identifier: MIT */
/* An engine moves the bytes of one worker's clients, and sleeps when there are none to move. */
#ifndef LOAD_ENGINE_H
#define LOAD_ENGINE_H

#include "loadgen/memcached/worker.h"

struct engine {
	const char *name;
	bool uses_wire; /* else it has its own sockets and protocol */
	/* Fails if this kernel forbids the engine. May be NULL. */
	int (*probe)(struct error *err);
	/*
	 * Called on the main thread while a run stops, if a signal does not wake it. May be NULL.
	 */
	void (*unblock)(void);
	/* The rest are called on the worker's thread. This one returns their state, or NULL. */
	void *(*open)(struct worker *worker, struct error *err);
	/* Returns once worker_running() is false. */
	int (*run)(void *state, struct error *err);
	void (*close)(void *state);
};

extern const struct engine uring_engine, libevent_engine, libmemcached_engine;

/* Only the default falls back, which it adds to @warnings. An engine asked for by name fails. */
const struct engine *engine_choose(enum engine_id id, struct strv *warnings, struct error *err);

#endif
