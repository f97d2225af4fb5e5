// SPDX-License-Identifier: MIT
/* Collects KVM's dirty log from a bitmap or from the vCPUs' rings. */
#include "bare/dirty.h"

static int collect_bitmap(struct vm *vm, uint32_t id, size_t pages, bool *dirty, struct error *err)
{
	auto_free uint64_t *bits = xcalloc(DIV_ROUND_UP(pages, 64), sizeof(*bits));

	if (ioctl(vm->board.vm, KVM_GET_DIRTY_LOG,
		  &(struct kvm_dirty_log){ id, .dirty_bitmap = bits }))
		return error_sys(err, "KVM_GET_DIRTY_LOG fails for memslot %u", id);
	/* In pieces, as a migration does. */
	for (size_t first = 0; vm->log == LOG_MANUAL && first < pages; first += 64)
		if (ioctl(vm->board.vm, KVM_CLEAR_DIRTY_LOG,
			  &(struct kvm_clear_dirty_log){ id, MIN(pages - first, 64), first,
							 .dirty_bitmap = bits + first / 64 }))
			return error_sys(err, "KVM_CLEAR_DIRTY_LOG fails for memslot %u", id);
	for (size_t i = 0; dirty && i < pages; i++)
		dirty[i] |= bits[i / 64] >> i % 64 & 1;
	return 0;
}

static int collect_ring(struct vcpu *vcpu, bool *dirty, struct error *err)
{
	for (;; vcpu->ring_next++) {
		struct kvm_dirty_gfn *entry = &vcpu->ring[vcpu->ring_next % VM_RING_ENTRIES];
		const struct slot *slot;

		if (!(__atomic_load_n(&entry->flags, __ATOMIC_ACQUIRE) & KVM_DIRTY_GFN_F_DIRTY))
			return 0;
		slot = &vcpu->vm->ram->slots[MIN(entry->slot % VM_ALIAS_IDS, MAX_SLOTS)];
		if (entry->slot != VM_FLUSH_SLOT && entry->offset >= slot->pages)
			return error_set(
				err, STATUS_FAIL,
				"the dirty ring names page %llu of memslot %u, which has none",
				(unsigned long long)entry->offset, entry->slot);
		if (dirty && entry->slot != VM_FLUSH_SLOT)
			dirty[slot->first + entry->offset] = true;
		__atomic_store_n(&entry->flags, KVM_DIRTY_GFN_F_RESET, __ATOMIC_RELEASE);
	}
}

static int collect_rings(struct vm *vm, bool *dirty, struct error *err)
{
	for (size_t i = 0; i < vm->vcpu_count + SPARE_VCPUS; i++)
		if (vm->vcpus[i].ring && collect_ring(&vm->vcpus[i], dirty, err))
			return -1;
	if (ioctl(vm->board.vm, KVM_RESET_DIRTY_RINGS, 0) < 0)
		return error_sys(err, "KVM_RESET_DIRTY_RINGS fails");
	return 0;
}

static int collect_views(struct vm *vm, const struct slot *slot, bool *dirty, struct error *err)
{
	uint32_t index = slot - vm->ram->slots, ids[3];

	for (size_t i = 0, views = vm_list_views(vm, ids); i < views; i++)
		if (collect_bitmap(vm, ids[i] + index, slot->pages, dirty, err))
			return -1;
	return 0;
}

int vm_collect_dirty(struct vm *vm, bool *dirty, struct error *err)
{
	if (vm->log == LOG_RING)
		return collect_rings(vm, dirty, err);
	for_each_slot(slot, vm->ram)
		if (vm->logged[slot - vm->ram->slots] &&
		    collect_views(vm, slot, dirty ? dirty + slot->first : NULL, err))
			return -1;
	return 0;
}

bool vcpu_ring_is_filling(const struct vcpu *vcpu)
{
	return vcpu->ring &&
	       vcpu->ring[(vcpu->ring_next + VM_RING_ENTRIES / 4) % VM_RING_ENTRIES].flags &
		       KVM_DIRTY_GFN_F_DIRTY;
}

int vm_flush(struct vm *vm, struct error *err)
{
	vcpu_add_flush_write(vm->vcpus);
	if (vcpu_run(vm->vcpus, 0, err) || vm_collect_dirty(vm, vm->dirty, err) ||
	    (vm->log != LOG_RING && collect_bitmap(vm, VM_FLUSH_SLOT, 1, NULL, err)))
		return -1;
	if ((native_bare_arch.flush && native_bare_arch.flush(&vm->board)) ||
	    (native_bare_arch.unmap_flushes && vm_unmap_flush_page(vm)))
		return error_sys(err, "cannot have KVM flush the guest's TLBs");
	return 0;
}
