/* SPDX-License-Identifier: MIT */
/*
 * A QEMU that we started, a guest or the lab, and the channel to kvmpress-init inside it.
 * For the host's own phases, it is kvmpress-init itself.
 */
#ifndef VM_VM_H
#define VM_VM_H

#include "common/clock.h"
#include "common/message.h"
#include "plan/qemu.h"
#include "support/progress.h"
#include "vm/console.h"

struct vm {
	/* The caller sets these, and console.log if it wants one, before vm_start(). */
	const char *name;		      /* "guest 0" */
	const char *program;		      /* "QEMU" */
	const char *timeout_key;	      /* the scenario's key for the next two */
	uint64_t boot_timeout, stall_timeout; /* in seconds */
	uint64_t memory;		      /* its own, and that of those that die with it */
	bool loses_interrupts;
	struct progress *progress;
	struct console console;

	pid_t pid;
	bool ended;
	int status; /* wait()'s */
	int agent, monitor, outputs[FROM_QEMU + 1];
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

/* Sets what the caller must for a guest of @plan. */
void vm_init_guest(struct vm *vm, const char *name, const struct plan *plan,
		   struct progress *progress);

/* @how may give a step before exec, and descriptors from QEMU_FD_DISKS on. */
struct vm_launch {
	const struct strv *argv;
	int (*prepare)(const void *context, struct error *err);
	const void *context;
	int disks[2];
	size_t disk_count;
};

/* Call vm_stop() and vm_free() afterwards, whether this fails or not. */
int vm_start(struct vm *vm, const struct vm_launch *how, struct error *err);

/*
 * Waits a moment for a message, and sets *@message to it or to NULL. Fails on Ctrl-C, and when the
 * machine has died, has gone silent, talks nonsense or too much, or could not obey an order.
 */
int vm_receive(struct vm *vm, json_t **message, struct error *err);
/* The same in two halves, for several machines: one that does not wait, and one that only does. */
int vm_check(struct vm *vm, json_t **message, struct error *err);
void vm_wait(struct vm *const *vms, size_t count);
int vm_await_boot(struct vm *vm, struct error *err);
/* Takes over @order. If the machine is gone, the next vm_receive() says why. */
void vm_send(struct vm *vm, json_t *order);
/* An order to start a program. */
json_t *vm_order_start(const char *job, const struct strv *argv, bool reports);
/* An order to mount the scratch disk. */
json_t *vm_order_scratch(const char *path);
/* @type is "interrupt" or "release". */
json_t *vm_order(const char *type, const char *job);

/* @then is an earlier value of vm.watched. */
static inline double vm_seconds_since(const struct vm *vm, uint64_t then)
{
	return ns_to_sec(vm->watched - then);
}

static inline bool vm_booted(const struct vm *vm)
{
	return vm->facts;
}

void vm_kill(struct vm *vm);
/* Kills QEMU and waits. Fails only if it will not die. */
int vm_stop(struct vm *vm, struct error *err);
void vm_free(struct vm *vm);

#endif
