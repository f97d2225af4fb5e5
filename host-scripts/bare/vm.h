/* SPDX-License-Identifier: MIT */
/*
 * A guest with no operating system, driven straight through /dev/kvm. Each vCPU carries out a list
 * of reads and writes of whole pages, and then stops.
 */
#ifndef BARE_VM_H
#define BARE_VM_H

#include "arch/bare-cpu.h"
#include "bare/ram.h"
#include "common/bare-abi.h"

/* What a read finds where there is no memslot. */
#define VM_NO_MEMORY UINT64_MAX
/* The slots of the RAM have the ids from 0. These two follow them. */
#define VM_OWN_SLOT MAX_SLOTS
#define VM_FLUSH_SLOT (MAX_SLOTS + 1)
#define VM_RING_ENTRIES 8192

enum log_kind {
	LOG_ANY, /* whichever lets vm_flush() work */
	LOG_BITMAP,
	LOG_MANUAL,
	LOG_RING,
};

struct vcpu {
	struct vm *vm;
	struct bare_cpu cpu;
	struct kvm_run *run;
	struct bare_order *order;
	struct kvm_dirty_gfn *ring;
	uint32_t ring_next;
};

/* It must not move. */
struct vm {
	/* The caller sets these four. Several VMs may share a RAM. */
	struct ram *ram;
	size_t vcpu_count;
	enum log_kind log;
	bool nests;
	struct bare_board board;
	struct vcpu *vcpus;
	size_t run_size;
	bool logged[MAX_SLOTS];
};

/* Fails with STATUS_SKIP if KVM lacks what @vm asks for. Call vm_destroy() after a failure too. */
int vm_create(struct vm *vm, struct error *err);
void vm_destroy(struct vm *vm);
#define auto_vm __attribute__((cleanup(vm_destroy)))

/* Puts a slot of the RAM at @address, or deletes it if that is 0. */
int vm_set_slot(struct vm *vm, const struct slot *slot, uint64_t address, bool logged,
		struct error *err);
/* How many accesses its vCPUs have made, also while they run. */
uint64_t vm_count_accesses(const struct vm *vm);

/* For vm_flush(): adds a write to the one page of VM_FLUSH_SLOT. */
void vcpu_add_flush_write(struct vcpu *vcpu);

/* Adds an access to the vCPU's order. @address is a page's, plus BARE_WRITE for a write. */
static inline void vcpu_add(struct vcpu *vcpu, uint64_t address, uint64_t value)
{
	vcpu->order->accesses[vcpu->order->count++] = (struct bare_access){ address, value };
}

/*
 * Carries out the order, and empties it; what its reads found can still be looked at. @level is 0
 * for the guest itself, or the number of a nested guest. A guest that crashes gives STATUS_FAIL.
 */
int vcpu_run(struct vcpu *vcpu, unsigned int level, struct error *err);

#endif
