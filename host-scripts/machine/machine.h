/* SPDX-License-Identifier: MIT */
/* A machine is where jobs run: a guest, the host itself, or the lab. */
#ifndef MACHINE_MACHINE_H
#define MACHINE_MACHINE_H

#include "host/cgroup.h"
#include "image/image.h"
#include "machine/qmp.h"
#include "probe/probes.h"

/* The job of the plan's server. It must never end. */
#define SERVER_JOB "server"

struct machine;

struct machine_kind {
	/* Starts its process, and does not wait for it. */
	int (*start)(struct machine *machine, struct error *err);
	/* Gets every event, EVENT_NONE too, until it sets machine->ready. */
	int (*boot)(struct machine *machine, const struct event *event, struct error *err);
	/* May be NULL. Changes an order to suit the machine. */
	int (*adapt)(const struct machine *machine, struct program_order *order, struct error *err);
	/* May be NULL. Fills in machine->target and attaches the probes, once. Needs no boot. */
	int (*locate)(struct machine *machine, struct error *err);
	/* May be NULL. Whether it is still where it was put, after the last phase. */
	int (*check_place)(struct machine *machine, struct error *err);
};

extern const struct machine_kind linux_guest_kind, bare_guest_kind, host_machine_kind;

/* It must not move. */
struct machine {
	const struct machine_kind *kind;
	const struct plan *plan;
	const struct images *images;
	char name[32];
	struct agent agent;

	/* A run sets these before it starts the machine. */
	const struct cgroup *cgroup;
	const char *scratch;	   /* a folder for the files of the host's phases */
	const struct place *place; /* NULL unless it is a guest */
	struct target *target;	   /* the same */
	struct record *record;
	json_t *about; /* its description in the result */
	struct probes probes;
	bool may_use_damon; /* its phases may set up a kdamond, which is in the journal */

	struct qemu_facts qemu;
	struct sample last_sample;
	uint64_t limit;		 /* as read back, or its part of a limit that it shares */
	uint64_t pool;		 /* the whole of that limit */
	struct number own_bytes; /* what its process held before the first phase */
	uint64_t greeted_at;	 /* by the agent's clock */
	bool greeted, ready;
	bool lost;     /* it has died or hung, and is no longer watched */
	bool at_fault; /* the run fails because of it */
};

/* -1 for the host and the lab. */
static inline long machine_guest_number(const struct machine *machine)
{
	return machine->place ? machine->place - machine->plan->places : -1;
}

/* Once kind->start() has been called, so must agent_stop() and agent_free() be. */
void machine_init(struct machine *machine, const struct machine_kind *kind, const char *name,
		  const struct plan *plan, const struct images *images, struct progress *progress);
/*
 * For every kind of guest. The first runs before exec, so that all of its memory is charged to its
 * cgroup and lies on its node. The others need guest->qemu.
 */
int machine_enter_place(const void *context, struct error *err);
int machine_aim_probes(struct machine *guest, struct error *err);
int machine_take_place(struct machine *guest, struct error *err);
int machine_check_place(struct machine *guest, struct error *err);

/* agent_check(), which also moves the boot on, logs output, and fails if the server has died. */
int machine_check(struct machine *machine, struct event *event, struct error *err);
/* Frees @order's lists, whether it fails or not. */
int machine_start_job(struct machine *machine, struct program_order *order, struct error *err);
/* Sets @err from the event of a job's exit. Returns -1. */
int machine_job_died(struct machine *machine, const char *program, const struct event *exit,
		     struct error *err);

/* Returns the descriptor of an empty disk, or -1. It has no name, so nothing can outlive us. */
int disk_create(uint64_t size, struct error *err);

#endif
