// SPDX-License-Identifier: MIT
/* Creates a bare guest, changes its memslots, and destroys it. */
#include "bare/vm.h"

#include <fcntl.h>
#include <sys/mman.h>

#include "bare/linux-abi.h"

/* The guest's own memory: its program, its page tables, and then a part for each vCPU. */
#define TABLES (64 * KIB)
#define VCPUS (TABLES + BARE_TABLES_SIZE)
#define VCPU_SIZE (256 * KIB)
#define VCPU_STACK (VCPU_SIZE - BARE_CPU_OWN_SIZE)
#define FLUSH_PAGE (128 * MIB)
#define DOORBELL (192 * MIB)
#define RING_SIZE (VM_RING_ENTRIES * sizeof(struct kvm_dirty_gfn))

/* The page of VM_FLUSH_SLOT comes after it. */
static size_t own_size(const struct vm *vm)
{
	return VCPUS + (vm->vcpu_count + SPARE_VCPUS) * VCPU_SIZE;
}

static int set_region(struct vm *vm, struct kvm_userspace_memory_region region, struct error *err)
{
	if (ioctl(vm->board.vm, KVM_SET_USER_MEMORY_REGION, &region))
		return error_sys(err, "KVM refuses a change to memslot %u", region.slot);
	return 0;
}

size_t vm_list_views(const struct vm *vm, uint32_t *ids)
{
	ids[0] = 0;
	ids[1] = VM_ALIAS_IDS;
	ids[2] = VM_SMM_IDS;
	return 1 + vm->aliases + vm->has_smm;
}

/* A range of a guest_memfd can be in only one memslot. */
static int bind_guest_memfd(struct vm *vm, const struct slot *slot,
			    struct kvm_userspace_memory_region region, struct error *err)
{
	struct abi_memory_region2 wider = { region, ram_file_offset(vm->ram, slot->first),
					    vm->ram->files[slot->backing] };

	wider.region.flags |= ABI_MEM_GUEST_MEMFD;
	if (ioctl(vm->board.vm, ABI_SET_USER_MEMORY_REGION2, &wider))
		return error_sys(err, "KVM refuses a guest_memfd in memslot %u", region.slot);
	return 0;
}

int vm_set_slot(struct vm *vm, const struct slot *slot, uint64_t address, bool logged,
		struct error *err)
{
	const struct ram *ram = vm->ram;
	uint32_t index = slot - ram->slots, ids[3];
	struct kvm_userspace_memory_region region = {
		index,
		(logged ? KVM_MEM_LOG_DIRTY_PAGES : 0) |
			(vm->read_only[index] ? KVM_MEM_READONLY : 0),
		address, address ? slot->pages * ram->page_size : 0,
		(uintptr_t)ram->start + slot->offset
	};

	vm->addresses[index] = address;
	vm->logged[index] = logged;
	if (slot->backing == BACKING_GUEST_MEMFD)
		return bind_guest_memfd(vm, slot, region, err);
	for (size_t i = 0, views = vm_list_views(vm, ids); i < views; i++) {
		region.slot = ids[i] + index;
		region.guest_phys_addr = address + (ids[i] == VM_ALIAS_IDS) * VM_ALIAS_DISTANCE;
		if (set_region(vm, region, err))
			return -1;
	}
	return 0;
}

static int add_guest_memfd(struct vm *vm, const struct slot *slot, struct error *err)
{
	int *file = &vm->ram->files[slot->backing];

	if (*file < 0)
		*file = ioctl(vm->board.vm, ABI_CREATE_GUEST_MEMFD,
			      &(struct abi_create_guest_memfd){ vm->ram->size,
								ABI_GUEST_MEMFD_MAPPABLE });
	if (*file < 0)
		return error_sys_as(err, STATUS_SKIP,
				    "KVM makes no guest_memfd that can be mapped");
	return ram_map_anew(vm->ram, slot->first, slot->pages, err);
}

/* It is locked, so that only the RAM is ever evicted. */
static int add_own_memory(struct vm *vm, struct error *err)
{
	size_t size = own_size(vm), page = vm->ram->page_size;
	struct kvm_userspace_memory_region own = { VM_OWN_SLOT, .memory_size = size };
	uint8_t *memory = mmap(NULL, size + page, PROT_READ | PROT_WRITE,
			       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		return error_sys(err, "cannot map the guest's own memory");
	vm->board.memory = memory;
	madvise(memory, size + page, MADV_NOHUGEPAGE);
	madvise(memory, size + page, MADV_DONTFORK);
	mlock2(memory, size + page, MLOCK_ONFAULT);
	memcpy(memory, __start_bare_program,
	       (uintptr_t)__stop_bare_program - (uintptr_t)__start_bare_program);
	__builtin___clear_cache((char *)memory, (char *)memory + page);
	own.userspace_addr = (uintptr_t)memory;
	if (set_region(vm, own, err))
		return -1;
	own.slot += VM_SMM_IDS;
	if (vm->has_smm && set_region(vm, own, err))
		return -1;
	return set_region(vm,
			  (struct kvm_userspace_memory_region){ VM_FLUSH_SLOT,
								KVM_MEM_LOG_DIRTY_PAGES, FLUSH_PAGE,
								page, (uintptr_t)memory + size },
			  err);
}

static bool enable(struct vm *vm, uint32_t capability, uint64_t argument)
{
	return ioctl(vm->board.vm, KVM_CHECK_EXTENSION, capability) > 0 &&
	       !ioctl(vm->board.vm, KVM_ENABLE_CAP,
		      &(struct kvm_enable_cap){ capability, .args = { argument } });
}

/* Where there can be a bitmap beside the ring, QEMU has one. arm64 loses writes without it. */
static bool enable_ring(struct vm *vm)
{
	if (!enable(vm, KVM_CAP_DIRTY_LOG_RING_ACQ_REL, RING_SIZE) &&
	    !enable(vm, KVM_CAP_DIRTY_LOG_RING, RING_SIZE))
		return false;
	if (!vm->ring_alone)
		enable(vm, ABI_CAP_RING_WITH_BITMAP, 0);
	return true;
}

/*
 * As QEMU has it, the log starts with all bits set. KVM then protects pages, and splits huge ones,
 * only when their bits are cleared. It splits on arm64 only if asked to.
 */
static bool enable_manual(struct vm *vm)
{
	uint64_t page = vm->ram->page_size, block = page * (page / sizeof(uint64_t));

	ioctl(vm->board.vm, KVM_ENABLE_CAP,
	      &(struct kvm_enable_cap){ ABI_CAP_EAGER_SPLIT, .args = { block } });
	return enable(vm, KVM_CAP_MANUAL_DIRTY_LOG_PROTECT2,
		      KVM_DIRTY_LOG_MANUAL_PROTECT_ENABLE | KVM_DIRTY_LOG_INITIALLY_SET);
}

/* A kernel that is too old for the ring is also too old to flush less than the whole VM. */
static int choose_log(struct vm *vm, struct error *err)
{
	if (vm->log == LOG_ANY)
		vm->log = native_bare_arch.flush_needs_ring && enable_ring(vm) ? LOG_RING :
										 LOG_BITMAP;
	else if (vm->log == LOG_RING && !enable_ring(vm))
		return error_set(err, STATUS_SKIP, "this KVM lacks CONFIG_HAVE_KVM_DIRTY_RING");
	else if (vm->log == LOG_MANUAL && !enable_manual(vm))
		return error_set(err, STATUS_SKIP,
				 "this KVM lacks CONFIG_KVM_GENERIC_DIRTYLOG_READ_PROTECT");
	return 0;
}

static void *map_vcpu(const struct vcpu *vcpu, size_t size, uint64_t offset)
{
	void *area =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, vcpu->cpu.fd, (off_t)offset);

	return area == MAP_FAILED ? NULL : area;
}

static int add_vcpu(struct vm *vm, size_t index, struct error *err)
{
	uint64_t base = VCPUS + index * VCPU_SIZE, page = vm->ram->page_size;
	struct vcpu *vcpu = &vm->vcpus[index];

	vcpu->vm = vm;
	vcpu->cpu = (struct bare_cpu){
		.fd = ioctl(vm->board.vm, KVM_CREATE_VCPU, index),
		.entry = (uintptr_t)bare_main - (uintptr_t)__start_bare_program,
		.stack = base + VCPU_STACK,
		.argument = base,
		.own = base + VCPU_STACK,
	};
	vcpu->order = (struct bare_order *)(vm->board.memory + base);
	vcpu->order->page_size = page;
	vcpu->order->doorbell = DOORBELL;
	vcpu->order->code = native_bare_arch.return_code;
	vcpu->order->entry = native_bare_arch.walk.entry;
	vcpu->order->link =
		TABLES + native_bare_arch.walk.table + BARE_LINK_INDEX * sizeof(uint64_t);
	vcpu->order->link_bits = native_bare_arch.walk.link_bits;
	vcpu->order->window = BARE_WINDOW;
	if (vcpu->cpu.fd < 0 || !(vcpu->run = map_vcpu(vcpu, vm->run_size, 0)) ||
	    (vm->log == LOG_RING &&
	     !(vcpu->ring = map_vcpu(vcpu, RING_SIZE, BARE_RING_PAGE * page))) ||
	    native_bare_arch.start(&vm->board, &vcpu->cpu))
		return error_sys(err, "cannot set up vCPU %zu of a bare guest", index);
	return 0;
}

struct vcpu *vm_spare_vcpu(struct vm *vm, enum spare_vcpu which, struct error *err)
{
	struct vcpu *vcpu = &vm->vcpus[vm->vcpu_count + which];

	if (vcpu->vm)
		return vcpu;
	if (add_vcpu(vm, vm->vcpu_count + which, err))
		return NULL;
	if (which != VCPU_SMM || !native_bare_arch.enter_smm(&vcpu->cpu))
		return vcpu;
	error_sys(err, "cannot put a vCPU into SMM");
	return NULL;
}

static int add_slots(struct vm *vm, uint64_t limit, struct error *err)
{
	uint64_t more = vm->room + vm->aliases * VM_ALIAS_DISTANCE;

	for_each_slot(slot, vm->ram) {
		vm->board.end =
			MAX(vm->board.end, slot->address + slot->pages * vm->ram->page_size + more);
		if (vm->board.end > limit)
			return error_set(err, STATUS_SKIP,
					 "this CPU's guests have only %s of addresses",
					 format_size(limit).s);
		if ((slot->backing == BACKING_GUEST_MEMFD && add_guest_memfd(vm, slot, err)) ||
		    vm_set_slot(vm, slot, slot->address, slot->logged, err))
			return -1;
	}
	return 0;
}

int vm_create(struct vm *vm, struct error *err)
{
	struct bare_board *board = &vm->board;
	uint64_t limit = UINT64_MAX;
	unsigned long type;

	vm->vcpus = xcalloc(vm->vcpu_count + SPARE_VCPUS, sizeof(*vm->vcpus));
	*board = (struct bare_board){ open("/dev/kvm", O_RDWR | O_CLOEXEC), .tables = TABLES,
				      .nests = vm->nests };
	type = native_bare_arch.vm_type ? native_bare_arch.vm_type(board->kvm, &limit) : 0;
	/* It gives EINTR if it is interrupted while it registers its MMU notifier. */
	board->vm = TEMP_FAILURE_RETRY(ioctl(board->kvm, KVM_CREATE_VM, type));
	if (board->vm < 0)
		return error_sys(err, "cannot create a VM with /dev/kvm");
	vm->run_size = ioctl(board->kvm, KVM_GET_VCPU_MMAP_SIZE, 0);
	vm->has_smm = vm->aliases && native_bare_arch.enter_smm &&
		      ioctl(board->vm, KVM_CHECK_EXTENSION, KVM_CAP_X86_SMM) > 0;
	if (vm->nests && !native_bare_arch.check_nesting)
		return error_set(err, STATUS_SKIP,
				 NOT_APPLICABLE "the bare guest can nest only on x86");
	if ((vm->nests && native_bare_arch.check_nesting(board->kvm, err)) || choose_log(vm, err) ||
	    add_own_memory(vm, err) || add_slots(vm, limit, err))
		return -1;
	if (native_bare_arch.prepare(board))
		return error_sys_as(err, STATUS_SKIP, "KVM lacks the MMU that a bare guest needs");
	for (size_t i = 0; i < vm->vcpu_count; i++)
		if (add_vcpu(vm, i, err))
			return -1;
	return 0;
}

void vm_destroy(struct vm *vm)
{
	if (!vm->vcpus)
		return;
	for (struct vcpu *vcpu = vm->vcpus; vcpu < vm->vcpus + vm->vcpu_count + SPARE_VCPUS;
	     vcpu++) {
		if (!vcpu->vm)
			continue;
		if (vcpu->run)
			munmap(vcpu->run, vm->run_size);
		if (vcpu->ring)
			munmap(vcpu->ring, RING_SIZE);
		close_fd(&vcpu->cpu.fd);
	}
	close_fd(&vm->board.vm);
	close_fd(&vm->board.kvm);
	if (vm->board.memory)
		munmap(vm->board.memory, own_size(vm) + vm->ram->page_size);
	free(vm->vcpus);
	vm->vcpus = NULL;
}

uint64_t vm_count_accesses(const struct vm *vm)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < vm->vcpu_count; i++)
		sum += __atomic_load_n(&vm->vcpus[i].order->done, __ATOMIC_RELAXED);
	return sum;
}

void vcpu_add_flush_write(struct vcpu *vcpu)
{
	vcpu_add(vcpu, FLUSH_PAGE | BARE_WRITE, 0);
}

int vm_unmap_flush_page(struct vm *vm)
{
	uint8_t *page = vm->board.memory + own_size(vm);

	return mprotect(page, vm->ram->page_size, PROT_READ) ?:
		       mprotect(page, vm->ram->page_size, PROT_READ | PROT_WRITE);
}
