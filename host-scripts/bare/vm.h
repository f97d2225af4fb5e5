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
/* With aliases, each slot is also so much higher up, under an id that is so much higher. */
#define VM_ALIAS_DISTANCE (8 * GIB)
#define VM_ALIAS_IDS 32
#define VM_SMM_IDS (1 << 16)

/* vCPUs for one job each, which are created only when they are wanted. */
enum spare_vcpu {
	VCPU_BUSY,
	VCPU_RECORDS,
	VCPU_SMM,
	SPARE_VCPUS,
};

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
	bool may_be_refused; /* an access that KVM cannot serve is marked, and is no failure */
};

/* It must not move. */
struct vm {
	/* The caller sets these. Several VMs may share a RAM. */
	struct ram *ram;
	size_t vcpu_count;
	enum log_kind log;
	bool nests;
	bool aliases;	 /* as in QEMU, memslots overlap in the host, and are there for SMM too */
	uint64_t room;	 /* how far up a memslot may be moved */
	bool *dirty;	 /* may be NULL; vm_flush() notes here what it finds in the dirty log */
	bool ring_alone; /* a ring has no bitmap beside it */

	struct bare_board board;
	bool has_smm;
	struct vcpu *vcpus;
	size_t run_size;
	uint64_t addresses[MAX_SLOTS]; /* 0 while that slot is deleted */
	bool logged[MAX_SLOTS];
	bool read_only[MAX_SLOTS]; /* the caller may change it while that slot is deleted */
};

/* Fails with STATUS_SKIP if KVM lacks what @vm asks for. Call vm_destroy() after a failure too. */
int vm_create(struct vm *vm, struct error *err);
void vm_destroy(struct vm *vm);
#define auto_vm __attribute__((cleanup(vm_destroy)))

/* Puts a slot of the RAM at @address, or deletes it if that is 0. */
int vm_set_slot(struct vm *vm, const struct slot *slot, uint64_t address, bool logged,
		struct error *err);
/* The ids under which KVM knows the first slot. Returns how many there are, which is up to 3. */
size_t vm_list_views(const struct vm *vm, uint32_t *ids);
/* NULL on failure. */
struct vcpu *vm_spare_vcpu(struct vm *vm, enum spare_vcpu which, struct error *err);
/* How many accesses its vCPUs have made, also while they run. */
uint64_t vm_count_accesses(const struct vm *vm);

/* For vm_flush(): adds a write to the one page of VM_FLUSH_SLOT. */
void vcpu_add_flush_write(struct vcpu *vcpu);
/* Has KVM unmap that page. Returns 0, or -1 with errno. */
int vm_unmap_flush_page(struct vm *vm);

/* Adds an access to the vCPU's order. @address is a page's, plus the flags of bare-abi.h. */
static inline void vcpu_add(struct vcpu *vcpu, uint64_t address, uint64_t value)
{
	vcpu->order->accesses[vcpu->order->count++] = (struct bare_access){ address, value };
}

/*
 * Carries out the order, and empties it; what its reads found can still be looked at. @level is 0
 * for the guest itself, or the number of a nested guest. A guest that crashes gives STATUS_FAIL.
 */
int vcpu_run(struct vcpu *vcpu, unsigned int level, struct error *err);
/* The SIGBUS for a poisoned page then counts as a refused access. Outside KVM_RUN, one passes. */
void vcpu_expect_poison(void);

#endif
