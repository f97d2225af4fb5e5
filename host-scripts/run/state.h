/* SPDX-License-Identifier: MIT */
/* A native run, as its steps share it. */
#ifndef RUN_STATE_H
#define RUN_STATE_H

#include "host/aging/ager.h"
#include "host/host.h"
#include "host/probes/mmu-lock.h"
#include "host/probes/probes.h"
#include "run/record.h"
#include "vm/image.h"
#include "vm/qmp.h"

#define JOB_MEMCACHED "memcached"
#define JOB_LOAD "load"

/* A guest, or what stands in for one in the host's own phases. That has no place and no QEMU. */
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

/* Counters that are read only at the ends of a phase. */
struct observation {
	uint64_t hits[MAX_REQUIRED];
	bool counted[MAX_REQUIRED];
	struct lock_waits lock;
	uint64_t aging_ns;
	bool aging_timed;
};

struct observer {
	struct strv names; /* of probe.require */
	struct tracepoint required[MAX_REQUIRED];
	struct lock_watch lock;
	struct observation before, after;
	struct histogram passes;
};

struct run {
	const struct plan *plan;
	struct record *record;
	/* Where verdicts on the guests and on the kernel's log go: the record's result, or a
	 * check's. */
	struct result *findings, *log_findings;
	struct images images;
	struct host host;
	struct probes probes;
	struct guest *guests;
	size_t guest_count;
	size_t machine_count;  /* one more if the host has phases, and comes last in guests */
	struct ager ager;      /* the one whose figures a phase records */
	struct ager side_ager; /* for what a check does beside it */
	struct observer observer;

	/* watch.c */
	size_t turn;
	int kmsg;
	size_t splats, kmsg_logged;
	bool kmsg_overrun;
	const char *step; /* its name in the series; NULL until sampling starts */
	uint64_t series_start, swap_checked;
	struct sample last_sample; /* the host's readings, and the sum of the guests' */
};

#define for_each_between(it, run, first, end) \
	for (struct guest * (it) = (run)->guests + (first); (it) < (run)->guests + (end); (it)++)

#define for_each_guest(it, run) for_each_between(it, run, 0, (run)->guest_count)
#define for_each_machine(it, run) for_each_between(it, run, 0, (run)->machine_count)
/* The limit is for the host's phases only where there is no guest. */
#define for_each_pressed(it, run) \
	for_each_between(it, run, 0, (run)->guest_count ?: (run)->machine_count)

/* agent.c: kvmpress-init, in a cgroup on the host, for the host's own phases. */

int agent_start(struct guest *agent, struct error *err);
/* An order to run kvmpress-micro there. NULL on failure. */
json_t *agent_order(const struct run *run, const struct strv *argv, struct error *err);

/* boot.c */
/* Call guests_stop() afterwards, whether this fails or not. */
int guests_boot(struct run *run, struct error *err);
/* Warns of any that is no longer where it was put. */
void guests_check_places(struct run *run);

/* guest.c */
/* guests_boot(), without the wait for them. */
int guests_start(struct run *run, struct error *err);
void guests_stop(struct run *run);
void guest_record_command(struct guest *guest, const char *program, const struct strv *argv);
/* Sets @err from a message of the type "exit". Returns -1. */
int guest_job_died(struct guest *guest, const char *program, const json_t *exit, struct error *err);

/* pressure.c */
int pressure_apply(struct run *run, struct error *err);
/* All that the guest's cgroup has in memory. */
uint64_t pressure_resident(const struct guest *guest);
/* Fails if the host's swap is full. */
int pressure_check_swap(const struct run *run, struct error *err);
/* Adds to a failure that a kill for memory caused. */
void pressure_explain(struct run *run, struct error *err);

/* aging.c */
/* Runs one of @run's agers on the guests. This fills in @order's targets. */
int aging_start(struct run *run, struct ager *ager, struct aging_order order, struct error *err);
/* Runs the side ager for @order's rounds, and waits for it. */
int aging_do(struct run *run, struct aging_order order, struct error *err);
/* Stops both. */
void aging_stop(struct run *run);

/* observe.c */
/* Call this before any guest starts, and observe_close() whether it fails or not. */
int observe_open(struct run *run, struct error *err);
int observe_attach(struct run *run, struct error *err);
void observe_begin(struct run *run);
void observe_end(struct run *run);
/* Adds the metrics of the time between those two. */
void observe_record(struct run *run, const char *phase);
/* Whether each of probe.require was hit: in a phase or, with @any_time, at all. */
void observe_judge(struct run *run, bool any_time);
void observe_close(struct run *run);

/* watch.c */
/*
 * vm_receive() from whichever guest has news, which it sets *@from to. It also does all that goes
 * on in every step: sampling, logs, and the health of memcached, the ballast and the agers.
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
