/* SPDX-License-Identifier: MIT */
/* The kinds of job that a bare guest's agent can do, one for each of its workloads. */
#ifndef BARE_BARE_JOB_H
#define BARE_BARE_JOB_H

#include "bare/cost/bench.h"
#include "bare/replay/player.h"
#include "bare/vcpu-threads.h"
#include "common/json.h"

/* It must not move. */
struct bare_guest {
	struct ram ram;
	struct vm vm;
	struct vcpu_threads threads;
	struct bench bench;
	struct player player;
};

struct bare_job {
	const char *name; /* the first word of its argv */
	int (*prepare)(struct bare_guest *guest, char *const *args, struct error *err);
	/* It works in threads of its own, until it is no longer busy. */
	int (*release)(struct bare_guest *guest, struct error *err);
	bool (*is_busy)(const struct bare_guest *guest);
	void (*stop)(struct bare_guest *guest);
	/* Returns a count that rises while it gets somewhere. @done is -1 if it cannot tell. */
	uint64_t (*progress)(const struct bare_guest *guest, double seconds, double *done);
	/* Adds metrics, evidence and any error, as kvmpress-micro does. False after an error. */
	bool (*finish)(struct bare_guest *guest, json_t *totals);
};

/* NULL if there is none. */
const struct bare_job *bare_job_find(const char *name);

#endif
