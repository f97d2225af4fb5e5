/* SPDX-License-Identifier: MIT */
/*
 * A vCPU that stays inside the guest, and keeps writing one page, while the host takes a step. An
 * entry into the guest may flush the TLB, and in the emulator always does. So only such a vCPU can
 * show that KVM has not flushed. It counts its laps in the page, beside the page's value.
 */
#ifndef CHECK_EXACT_MODEL_BUSY_H
#define CHECK_EXACT_MODEL_BUSY_H

#include <pthread.h>
#include <stdatomic.h>

#include "check/exact/model/model.h"

/* It must not move. */
struct busy {
	struct vcpu *vcpu;
	size_t page;
	pthread_t thread;
	struct idset cpus; /* the caller's, which the vCPU takes over */
	atomic_bool ended;
	struct error error; /* STATUS_PASS unless the vCPU has failed */
	pid_t child;	    /* the model's at the start */
};

/* Fails with STATUS_SKIP. */
int busy_check(const struct exact *exact, struct error *err);
int busy_begin(struct model *model, struct busy *busy, size_t page, struct error *err);
/* Stops the vCPU, and judges what came of its writes. If the step @discards, some may be lost. */
int busy_end(struct model *model, struct busy *busy, bool discards, struct error *err);

#endif
