/* SPDX-License-Identifier: MIT */
/* The accesses of one run of a vCPU, each with the value that it must find. */
#ifndef BARE_VCPU_BATCH_H
#define BARE_VCPU_BATCH_H

#include "bare/vm.h"

struct vcpu_batch {
	struct vcpu *vcpu;
	size_t count;
	struct {
		size_t page;
		uint64_t value;
	} accesses[BARE_MAX_ACCESSES];
};

/* Unlike an initializer, this does not touch the whole array. */
void vcpu_batch_begin(struct vcpu_batch *batch, struct vcpu *vcpu);
/* A write gives @page a new version. */
void vcpu_batch_add(struct vcpu_batch *batch, size_t page, bool writes);
/* For after vcpu_run(). Fails with STATUS_FAIL if the guest has read a wrong value. */
int vcpu_batch_verify(const struct vcpu_batch *batch, struct error *err);

#endif
