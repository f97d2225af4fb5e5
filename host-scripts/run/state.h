/* SPDX-License-Identifier: MIT */
/* A native run, as its steps share it. */
#ifndef RUN_STATE_H
#define RUN_STATE_H

#include "host/host.h"
#include "host/probes/probes.h"
#include "run/record.h"
#include "vm/image.h"
#include "vm/qmp.h"

#define JOB_MEMCACHED "memcached"
#define JOB_LOAD "load"

struct guest {
	struct run *run;
	size_t index;
	char name[32];
	const struct place *place;
	const struct cgroup *cgroup;
	struct vm vm;
	struct qemu_facts qemu;
	struct probes probes;
	struct sample last_sample;
	json_t *about;	/* within the result */
	uint64_t limit; /* as read back */
	bool lost;	/* it has died or hung, and is no longer watched */
	bool at_fault;	/* the run fails because of it */
};

struct run {
	const struct plan *plan;
	struct record *record;
	struct images images;
	struct host host;
	struct probes probes;
	struct guest *guests;
	size_t guest_count;

	/* watch.c */
	size_t turn;
	int kmsg;
	size_t splats;
	bool kmsg_overrun;
	const char *step; /* its name in the series; NULL until sampling starts */
	uint64_t series_start;
	struct sample last_sample; /* the host's readings, and the sum of the guests' */
};

#define for_each_guest(it, run) \
	for (struct guest * (it) = (run)->guests; (it) < (run)->guests + (run)->guest_count; (it)++)

/* guest.c */
/* Call guests_stop() afterwards, whether this fails or not. */
int guests_boot(struct run *run, struct error *err);
/* Warns of any that is no longer where it was put. */
void guests_check_places(struct run *run);
void guests_stop(struct run *run);
/* Sets @err from a message of the type "exit". Returns -1. */
int guest_job_died(struct guest *guest, const json_t *exit, struct error *err);

/* pressure.c */
int pressure_apply(struct run *run, struct error *err);
/* Adds to a failure that a kill for memory caused. */
void pressure_explain(struct run *run, struct error *err);

/* phase.c */
int phase_run(struct run *run, const struct phase *phase, struct error *err);

/* watch.c */
/*
 * vm_receive() from whichever guest has news, which it sets *@from to. It also does all that goes
 * on in every step: sampling, logs, and the health of memcached and the ballast.
 */
int watch_guests(struct run *run, struct guest **from, json_t **message, struct error *err);
/* The same, for a step that expects no message. */
int watch_idly(struct run *run, struct error *err);
/* Starts a step of the series, and so takes a sample. */
void watch_step(struct run *run, const char *step);
/* Takes over @line, and adds the time. */
void watch_add_to_series(struct run *run, const char *step, const char *source, json_t *line);
void watch_kernel_log(struct run *run);

#endif
