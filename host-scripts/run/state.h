/* SPDX-License-Identifier: MIT */
/* A native run, as its steps share it. */
#ifndef RUN_STATE_H
#define RUN_STATE_H

#include "host/host.h"
#include "host/probes/probes.h"
#include "run/record.h"
#include "vm/image.h"

#define JOB_MEMCACHED "memcached"
#define JOB_LOAD "load"

struct run {
	const struct plan *plan;
	struct record *record;
	struct image image;
	struct host host;
	struct probes probes;
	struct vm guest;
	json_t *about_guest; /* within the result */
	uint64_t limit;	     /* as read back */

	/* watch.c */
	int kmsg;
	size_t splats;
	bool kmsg_overrun;
	const char *step; /* its name in the series; NULL until sampling starts */
	uint64_t series_start;
	struct sample last_sample;
};

/* guest.c */
int guest_boot(struct run *run, struct error *err);
int guest_limit(struct run *run, struct error *err);
/* Sets @err from a message of the type "exit". Returns -1. */
int guest_job_died(const json_t *exit, struct error *err);

/* phase.c */
int phase_run(struct run *run, const struct phase *phase, struct error *err);

/* watch.c */
/* vm_receive(), plus all that goes on in every step: sampling, logs, and memcached's health. */
int watch_guest(struct run *run, json_t **message, struct error *err);
/* Starts a step of the series, and gives the counters at that moment unless @sample is NULL. */
void watch_step(struct run *run, const char *step, struct sample *sample);
/* Takes over @line, and adds the time. */
void watch_add_to_series(struct run *run, const char *step, const char *source, json_t *line);
void watch_kernel_log(struct run *run);

#endif
