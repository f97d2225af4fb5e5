// SPDX-License-Identifier: MIT
/* Gives a vCPU its accesses, and verifies what it has read. */
#include "bare/vcpu-batch.h"

#include "bare/wrong-pages.h"

void vcpu_batch_begin(struct vcpu_batch *batch, struct vcpu *vcpu)
{
	batch->vcpu = vcpu;
	batch->count = 0;
}

void vcpu_batch_add(struct vcpu_batch *batch, size_t page, bool writes)
{
	struct ram *ram = batch->vcpu->vm->ram;
	uint64_t value =
		writes ? ram_next_value(ram, page) : ram_value(ram, page, ram->versions[page]);

	batch->accesses[batch->count].page = page;
	batch->accesses[batch->count++].value = value;
	vcpu_add(batch->vcpu, ram_guest_address(ram, page) | (writes ? BARE_WRITE : 0), value);
}

int vcpu_batch_verify(const struct vcpu_batch *batch, struct error *err)
{
	const struct vcpu *vcpu = batch->vcpu;
	struct wrong_pages wrong = {};

	for (size_t i = 0; i < batch->count; i++)
		wrong_compare(&wrong, vcpu->vm->ram, batch->accesses[i].page,
			      vcpu->order->accesses[i].value, batch->accesses[i].value);
	return wrong_check(&wrong, err, "the guest reads wrong values");
}
