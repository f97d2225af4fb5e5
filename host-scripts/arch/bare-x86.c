// SPDX-License-Identifier: MIT
/* The bare guest on x86-64: long mode, with nested guests through AMD's SVM. */
#include "arch/bare-cpu.h"

#ifdef __x86_64__
#define TABLE_SIZE (4 * KIB)
/* Present, writable, user (as nested paging demands) and accessed; and then dirty and large. */
#define TABLE_BITS 0x27
#define ACCESSED 0x20
#define LEAF_BITS (TABLE_BITS | 0xc0)
#define CR0_PAGING 0x80010033
#define CR4_PAE 0x20
#define EFER_LONG 0x500
#define EFER_SVME 0x1000
#define RFLAGS_FIXED 2
#define MSR_HSAVE 0xc0010117
#define MSR_KVMCLOCK 0x4b564d01
#define MSR_STEAL_TIME 0x4b564d03
#define MSR_ENABLE 1
#define PAT_DEFAULT 0x0007040600070406
#define CPUID_VMX 0x20
#define CPUID_SVM 0x4
#define CPUID_NPT 0x1
#define MAX_LEAVES 256

struct leaves {
	struct kvm_cpuid2 head;
	struct kvm_cpuid_entry2 entries[MAX_LEAVES];
};

/* Each nested guest has tables of its own, so that KVM maps a page once for each. */
static uint64_t root_of(const struct bare_board *board, unsigned int guest)
{
	return board->tables + guest * (2 + BARE_MAX_ADDRESS / GIB) * TABLE_SIZE;
}

static int prepare(const struct bare_board *board)
{
	for (unsigned int guest = 0; guest <= (board->nests ? BARE_NESTED_GUESTS : 0); guest++) {
		uint64_t root = root_of(board, guest), gigabytes = DIV_ROUND_UP(board->end, GIB);
		uint64_t *top = (uint64_t *)(board->memory + root), *middle = top + 512,
			 *leaves = middle + 512;

		top[0] = (root + TABLE_SIZE) | TABLE_BITS;
		for (uint64_t i = 0; i < gigabytes; i++)
			middle[i] = (root + (2 + i) * TABLE_SIZE) | TABLE_BITS;
		for (uint64_t i = 0; i < gigabytes * 512; i++)
			leaves[i] = i * 2 * MIB | LEAF_BITS;
	}
	return 0;
}

/* CPUID is slow where it traps, so KVM is asked only once. */
static const struct leaves *supported_leaves(int kvm)
{
	static struct leaves leaves;

	if (leaves.head.nent)
		return &leaves;
	leaves.head.nent = MAX_LEAVES;
	if (ioctl(kvm, KVM_GET_SUPPORTED_CPUID, &leaves))
		leaves.head.nent = 0;
	return &leaves;
}

static struct kvm_cpuid_entry2 leaf(int kvm, uint32_t function)
{
	const struct leaves *leaves = supported_leaves(kvm);

	for (size_t i = 0; i < leaves->head.nent; i++)
		if (leaves->entries[i].function == function)
			return leaves->entries[i];
	return (struct kvm_cpuid_entry2){};
}

static int set_msr(const struct bare_cpu *cpu, uint32_t index, uint64_t value)
{
	const struct {
		struct kvm_msrs head;
		struct kvm_msr_entry entry;
	} msr = { { 1 }, { index, .data = value } };

	errno = EINVAL;
	return ioctl(cpu->fd, KVM_SET_MSRS, &msr) == 1 ? 0 : -1;
}

/* The stack is as after a call. */
static int restart(const struct bare_cpu *cpu)
{
	return ioctl(cpu->fd, KVM_SET_REGS,
		     &(struct kvm_regs){ .rip = cpu->entry,
					 .rsp = cpu->stack - 8,
					 .rdi = cpu->argument,
					 .rflags = RFLAGS_FIXED });
}

static int start(const struct bare_board *board, const struct bare_cpu *cpu)
{
	const struct kvm_segment code = {
		.limit = ~0u, .selector = 8, .type = 11, .present = 1, .s = 1, .l = 1, .g = 1
	};
	const struct kvm_segment data = {
		.limit = ~0u, .selector = 16, .type = 3, .present = 1, .s = 1, .db = 1, .g = 1
	};
	struct kvm_sregs sregs;

	if (ioctl(cpu->fd, KVM_SET_CPUID2, supported_leaves(board->kvm)) ||
	    ioctl(cpu->fd, KVM_GET_SREGS, &sregs))
		return -1;
	sregs.cs = code;
	sregs.ds = sregs.es = sregs.ss = data;
	/* With no handlers, any exception ends in KVM_EXIT_SHUTDOWN. */
	sregs.idt.limit = 0;
	sregs.cr0 = CR0_PAGING;
	sregs.cr3 = root_of(board, 0);
	sregs.cr4 = CR4_PAE;
	sregs.efer = EFER_LONG | (board->nests ? EFER_SVME : 0);
	if (ioctl(cpu->fd, KVM_SET_SREGS, &sregs) || restart(cpu))
		return -1;
	return board->nests && set_msr(cpu, MSR_HSAVE, cpu->own) ? -1 : 0;
}

/* KVM writes it through a cached mapping of its own, which a new request would make afresh. */
static int request_clock(const struct bare_cpu *cpu, uint64_t address, bool again)
{
	return again ? ioctl(cpu->fd, KVM_KVMCLOCK_CTRL, 0) :
		       set_msr(cpu, MSR_KVMCLOCK, address | MSR_ENABLE);
}

/* The clock would be written too, unasked, whenever this vCPU runs. */
static int request_steal_time(const struct bare_cpu *cpu, uint64_t address, bool again)
{
	return set_msr(cpu, MSR_KVMCLOCK, 0) ?: set_msr(cpu, MSR_STEAL_TIME, address | MSR_ENABLE);
}

static int cancel_steal_time(const struct bare_cpu *cpu)
{
	return set_msr(cpu, MSR_STEAL_TIME, 0);
}

static int enter_smm(const struct bare_cpu *cpu)
{
	return ioctl(cpu->fd, KVM_SET_VCPU_EVENTS,
		     &(struct kvm_vcpu_events){ .flags = KVM_VCPUEVENT_VALID_SMM, .smi.smm = 1 });
}

static int check_nesting(int kvm, struct error *err)
{
	if (leaf(kvm, 1).ecx & CPUID_VMX)
		return error_set(
			err, STATUS_SKIP,
			NOT_APPLICABLE
			"the bare guest can nest with AMD's SVM, but not with Intel's VMX");
	if (leaf(kvm, 0x80000001).ecx & CPUID_SVM)
		return 0;
	return error_set(err, STATUS_SKIP, "KVM offers no nesting; it needs kvm_amd.nested=1");
}

/* Byte offsets, from "Layout of VMCB" in volume 2 of AMD's manual. */
enum vmcb_field {
	VMCB_INTERCEPTS = 0x00c,
	VMCB_ASID = 0x058,
	VMCB_NESTED_PAGING = 0x090,
	VMCB_NESTED_CR3 = 0x0b0,
	VMCB_ES = 0x400,
	VMCB_CS = 0x410,
	VMCB_SS = 0x420,
	VMCB_DS = 0x430,
	VMCB_EFER = 0x4d0,
	VMCB_CR4 = 0x548,
	VMCB_CR3 = 0x550,
	VMCB_CR0 = 0x558,
	VMCB_RFLAGS = 0x570,
	VMCB_RIP = 0x578,
	VMCB_RSP = 0x5d8,
	VMCB_PAT = 0x668,
};

#define INTERCEPT_HLT_SHUTDOWN_VMRUN 0x181000000
/* The selector, the attributes and the limit. */
#define CODE_SEGMENT 0xffffffff0a9b0008
#define DATA_SEGMENT 0xffffffff0c930010

/* It starts the same program afresh, and its stop() comes back to its parent. */
static uint64_t enter_nested(const struct bare_board *board, const struct bare_cpu *cpu,
			     unsigned int which)
{
	uint64_t vmcb = cpu->own + (1 + which) * TABLE_SIZE, root = root_of(board, 1 + which);
	bool npt = leaf(board->kvm, 0x8000000a).edx & CPUID_NPT;
	const uint64_t fields[][2] = {
		{ VMCB_INTERCEPTS, INTERCEPT_HLT_SHUTDOWN_VMRUN },
		{ VMCB_ASID, 1 + which },
		{ VMCB_NESTED_PAGING, npt },
		{ VMCB_NESTED_CR3, root },
		{ VMCB_CS, CODE_SEGMENT },
		{ VMCB_ES, DATA_SEGMENT },
		{ VMCB_SS, DATA_SEGMENT },
		{ VMCB_DS, DATA_SEGMENT },
		{ VMCB_EFER, EFER_LONG | EFER_SVME },
		{ VMCB_CR4, CR4_PAE },
		/* A walk counts as a write, and KVM would emulate each one to tables that it
		   shadows. */
		{ VMCB_CR3, npt ? root_of(board, 0) : root },
		{ VMCB_CR0, CR0_PAGING },
		{ VMCB_RFLAGS, RFLAGS_FIXED },
		{ VMCB_RIP, cpu->entry },
		{ VMCB_RSP, cpu->own + BARE_CPU_OWN_SIZE - 8 },
		{ VMCB_PAT, PAT_DEFAULT },
	};

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		memcpy(board->memory + vmcb + fields[i][0], &fields[i][1], sizeof(fields[i][1]));
	return vmcb;
}

const struct bare_arch native_bare_arch = {
	.prepare = prepare,
	.start = start,
	.stop_exit = KVM_EXIT_HLT,
	.unmap_flushes = true,
	.restart = restart,
	.return_code = 0xc3,
	.walk = { TABLE_SIZE, TABLE_BITS, LEAF_BITS & ~ACCESSED, ACCESSED },
	.records = (const struct kvm_record[]){ { "clock", request_clock },
						{ "steal-time", request_steal_time,
						  cancel_steal_time, 8 },
						{} },
	.emulation_switch = "/sys/module/kvm/parameters/force_emulation_prefix",
	.small_entries = "pages_4k",
	.huge_entries = "pages_2m",
	.enter_smm = enter_smm,
	.check_nesting = check_nesting,
	.enter_nested = enter_nested,
};
#endif
