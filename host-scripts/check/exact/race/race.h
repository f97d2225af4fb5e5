/* SPDX-License-Identifier: MIT */
/* What the threads of the check "races" share. */
#ifndef CHECK_EXACT_RACE_RACE_H
#define CHECK_EXACT_RACE_RACE_H

#include <pthread.h>
#include <stdatomic.h>

#include "check/exact/step/step.h"

/* The memslots of its guest. */
enum {
	RACE_SMALL,
	RACE_HUGE,
	RACE_MOVING, /* is only read, and is at its own address, at RACE_ELSEWHERE, or deleted */
};

#define RACE_ELSEWHERE (2 * GIB)

/*
 * A count of changes is odd while one is under way. A vCPU reads it before and after its accesses,
 * and so knows exactly which values it may find.
 */
struct race_page {
	atomic_uint discards;
	unsigned int before_write, after_write; /* that count, around its last write */
	atomic_uint written_in;			/* the epoch in which that write began */
};

struct race {
	struct exact *exact;
	struct model model; /* only for its guest, since the threads go by the counts below */
	bool *used;	    /* the pages that the guest touches */
	double seconds;	    /* the least that it lasts */
	struct race_page *pages;
	atomic_uint moves; /* of RACE_MOVING; half of it, modulo 3, says where that is */
	atomic_uint epoch; /* rises whenever the dirty log starts afresh */
	atomic_uint passes;
	atomic_bool stop;
};

/* One thread. */
struct racer {
	struct race *race;
	const struct operation *operation;
	size_t index; /* of its vCPU, if it runs one */
	struct step step;
	struct dice dice;
	pthread_t thread;
	atomic_ulong overlapped;
	_Atomic uint64_t busy_since; /* 0 while it rests */
	struct error error;	     /* STATUS_PASS unless it has failed */
};

struct operation {
	const char *name; /* in the plural */
	bool runs_guest;  /* else its thread may use every CPU of the launcher's */
	unsigned int
		rest;	  /* after each, it pauses for up to this many times as long as that took */
	const char *step; /* that it does, as racer->step; may be NULL */
	/* Returns 1 if it was done, 0 if there was nothing to do, or -1. */
	int (*run)(struct racer *racer, struct error *err);
	bool needs_thps;
};

/* A vCPU's batch of writes and verified reads. */
extern const struct operation vcpu_operation;
/* What the host does meanwhile. They end with one that has no name. */
extern const struct operation host_operations[];

#endif
