/* SPDX-License-Identifier: MIT */
/*
 * The channel to a machine's kvmpress-init, which takes orders and sends events, and the process
 * behind it. That process is QEMU or, for the host's own phases, kvmpress-init itself.
 */
#ifndef MACHINE_AGENT_H
#define MACHINE_AGENT_H

#include "arch/arch.h"
#include "common/clock.h"
#include "common/message.h"
#include "machine/console.h"
#include "plan/qemu-command.h"
#include "support/progress.h"

struct agent {
	/* The caller sets these, and console.log if it wants one, before agent_start(). */
	const char *name;		      /* "guest 0" */
	const char *program;		      /* "QEMU" */
	const char *timeout_key;	      /* the scenario's key for the next two */
	uint64_t boot_timeout, stall_timeout; /* in seconds */
	uint64_t memory;		      /* its own, and that of those that die with it */
	const struct refusal *refusal;	      /* may be NULL */
	bool loses_interrupts;
	bool around_the_kernel; /* its process runs the kernel under test, and not on it */
	bool wakes_on_input;	/* a wait ends when our own stdin has something */
	struct progress *progress;
	struct console console;

	pid_t pid;
	bool ended;
	int status; /* wait()'s */
	int channel, monitor, outputs[FROM_QEMU + 1];
	struct inbox inbox, answers; /* from the agent, and from the monitor */
	bool untrusted;
	int64_t allowance; /* the bytes that it may still send, if so */
	json_t *facts;	   /* what it said of itself; NULL until it has booted */
	/* A clock that stands still while we do not look, as after Ctrl-Z. Time-outs go by it. */
	uint64_t watched;
	uint64_t last_heard, doomed_at; /* by that clock */
	uint64_t last_look;
	unsigned int nudges; /* since it was last heard */
};

/* What the agent has said. Its strings are "" where they do not apply. */
struct event {
	enum {
		EVENT_NONE,
		EVENT_HELLO,
		EVENT_DISK,  /* the user's disk is mounted */
		EVENT_READY, /* a job listens on its socket */
		EVENT_STDOUT,
		EVENT_STDERR,
		EVENT_REPORT,
		EVENT_EXIT,
		EVENT_OTHER,
	} kind;
	const char *job, *text;
	const char *os, *device; /* of the disk */
	bool in_root;		 /* the hello is from an agent that systemd has started */
	const json_t *report;
	const char *cause;  /* of the exit */
	struct number code; /* unknown if a signal ended the job */
	bool out_of_memory;
	json_t *message; /* it owns all of the above */
};

static inline void event_free(struct event *event)
{
	json_decref(event->message);
	*event = (struct event){};
}

#define auto_event __attribute__((cleanup(event_free)))

/* An order to start a program. */
struct program_order {
	const char *job;
	struct strv argv, env;
	struct strv files;  /* to write first: each path is followed by its text */
	const char *socket; /* that it will listen on; may be NULL */
	bool reports, on_disk;
};

/* @how may give a step before exec, and descriptors from QEMU_FD_DISKS on. */
struct launch {
	const struct strv *argv;
	int (*prepare)(const void *context, struct error *err);
	const void *context;
	int disks[3];
	size_t disk_count;
};

/* Call agent_stop() and agent_free() afterwards, whether this fails or not. */
int agent_start(struct agent *agent, const struct launch *how, struct error *err);

/*
 * Waits a moment for an event. Fails on Ctrl-C, and when the machine has died, has gone silent,
 * talks nonsense or too much, or could not obey an order.
 */
int agent_receive(struct agent *agent, struct event *event, struct error *err);
/* The same in two halves, for several machines: one that does not wait, and one that only does. */
int agent_check(struct agent *agent, struct event *event, struct error *err);
void agent_wait(struct agent *const *agents, size_t count);

/* If the machine is gone, the next agent_check() says why. */
void agent_order_program(struct agent *agent, const struct program_order *order);
/* @what is "interrupt" or "release". */
void agent_order_job(struct agent *agent, const char *what, const char *job);
/* Takes over @message, and has it written to the descriptor on which the job reports. */
void agent_tell_job(struct agent *agent, const char *job, json_t *message);
/* These mount the scratch disk, mount the user's disk, and set the lab up as a host. */
void agent_order_scratch(struct agent *agent, const char *path, bool needed);
void agent_order_disk(struct agent *agent);
void agent_order_host(struct agent *agent, const char *swap, bool ssd, uint64_t in_ram);
/* See guest-image/static-keys.c. The answer is EVENT_READY. */
void agent_order_keys(struct agent *agent);
/* Has the lab boot lab.disk, where our programs get @env. Until the next hello it is not booted. */
void agent_order_root(struct agent *agent, const struct strv *env);

/* @then is an earlier value of agent.watched. */
static inline double agent_seconds_since(const struct agent *agent, uint64_t then)
{
	return ns_to_sec(agent->watched - then);
}

static inline bool agent_booted(const struct agent *agent)
{
	return agent->facts;
}

void agent_kill(struct agent *agent);
/* Kills QEMU and waits. Fails only if it will not die. */
int agent_stop(struct agent *agent, struct error *err);
void agent_free(struct agent *agent);

#endif
