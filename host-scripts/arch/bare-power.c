// SPDX-License-Identifier: MIT
/*
 * The bare guest on POWER9 under KVM-HV. It runs in real mode, where a radix host still translates
 * each access through the partition's page tables.
 */
#include "arch/bare-cpu.h"

#ifdef __powerpc64__
/* 64-bit, machine checks on, little-endian. */
#define MSR_REAL_MODE 0x8000000000001001
#define GUEST_RADIX (UINT64_C(1) << 63)
#define LEAST_FRAME 128

static unsigned long vm_type(int kvm, uint64_t *limit)
{
	return KVM_VM_PPC_HV;
}

/* KVM rewrites the partition table's entry, which flushes all that the partition has cached. */
static int configure_mmu(const struct bare_board *board)
{
	return ioctl(
		board->vm, KVM_PPC_CONFIGURE_V3_MMU,
		&(struct kvm_ppc_mmuv3_cfg){ KVM_PPC_MMUV3_RADIX, GUEST_RADIX | board->tables });
}

static int restart(const struct bare_cpu *cpu)
{
	struct kvm_regs regs = { .pc = cpu->entry, .msr = MSR_REAL_MODE };

	regs.gpr[1] = cpu->stack - LEAST_FRAME;
	regs.gpr[3] = cpu->argument;
	regs.gpr[12] = cpu->entry;
	return ioctl(cpu->fd, KVM_SET_REGS, &regs);
}

static int start(const struct bare_board *board, const struct bare_cpu *cpu)
{
	return ioctl(cpu->fd, KVM_ENABLE_CAP, &(struct kvm_enable_cap){ KVM_CAP_PPC_PAPR }) ?:
		       restart(cpu);
}

/* KVM pins the page of a virtual processor area, and counts the vCPU's dispatches in it anew. */
static int request_vpa(const struct bare_cpu *cpu, uint64_t address, bool again)
{
	return bare_set_register(cpu, KVM_REG_PPC_VPA_ADDR, address);
}

static int cancel_vpa(const struct bare_cpu *cpu)
{
	return request_vpa(cpu, 0, false);
}

const struct bare_arch native_bare_arch = {
	.vm_type = vm_type,
	.prepare = configure_mmu,
	.start = start,
	.stop_exit = KVM_EXIT_PAPR_HCALL,
	.flush = configure_mmu,
	.restart = restart,
	.warns_of_soft_dirty = true,
	.return_code = 0x4e800020,
	.records = (const struct kvm_record[]){ { "vpa", request_vpa, cancel_vpa, -1 }, {} },
	.huge_entries = "num_2M_pages",
};
#elif !defined(__x86_64__) && !defined(__aarch64__)
/* host_arch() refuses such a machine before any guest is made. */
const struct bare_arch native_bare_arch;
#endif
