// SPDX-License-Identifier: MIT
/*
 * The bare guest on arm64, at EL1. Its MMU is on, because without it the guest would bypass the
 * caches through which the host reads and writes the same pages.
 */
#include "arch/bare-cpu.h"

#ifdef __aarch64__
#include <stddef.h>

#define CORE_REGISTER(name) \
	(KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | KVM_REG_ARM_CORE_REG(name))
#define SCTLR_EL1 ARM64_SYS_REG(3, 0, 1, 0, 0)
#define TTBR0_EL1 ARM64_SYS_REG(3, 0, 2, 0, 0)
#define TCR_EL1 ARM64_SYS_REG(3, 0, 2, 0, 2)
#define MAIR_EL1 ARM64_SYS_REG(3, 0, 10, 2, 0)

/* A block that is accessed and inner shareable, with attribute 0, which is write-back memory. */
#define BLOCK_BITS 0x701
#define TABLE_BITS 0x3
#define MAIR_WRITE_BACK 0xff
/* 39 bits of address from TTBR0 alone, in 4K granules, with cached walks; 40 physical bits. */
#define TCR_FLAT 0x280803519
/* The reserved ones, the MMU and both caches. */
#define SCTLR_ON 0x30d01805
#define USUAL_ADDRESS_BITS 40

/* The type 0 stands for 40 bits of address, which some CPUs lack. */
static unsigned long vm_type(int kvm, uint64_t *limit)
{
	int bits = ioctl(kvm, KVM_CHECK_EXTENSION, KVM_CAP_ARM_VM_IPA_SIZE);

	if (bits <= 0 || bits >= USUAL_ADDRESS_BITS)
		return 0;
	*limit = UINT64_C(1) << bits;
	return KVM_VM_TYPE_ARM_IPA_SIZE(bits);
}

static int prepare(const struct bare_board *board)
{
	uint64_t *table = (uint64_t *)(board->memory + board->tables);

	for (uint64_t i = 0; i < DIV_ROUND_UP(board->end, GIB); i++)
		table[i] = i * GIB | BLOCK_BITS;
	return 0;
}

static int restart(const struct bare_cpu *cpu)
{
	return bare_set_register(cpu, CORE_REGISTER(sp_el1), cpu->stack)	  ?:
		       bare_set_register(cpu, CORE_REGISTER(regs.pc), cpu->entry) ?:
		       bare_set_register(cpu, CORE_REGISTER(regs.regs[0]), cpu->argument);
}

static int start(const struct bare_board *board, const struct bare_cpu *cpu)
{
	struct kvm_vcpu_init init;

	return ioctl(board->vm, KVM_ARM_PREFERRED_TARGET, &init)	 ?:
		       ioctl(cpu->fd, KVM_ARM_VCPU_INIT, &init)		 ?:
		       bare_set_register(cpu, MAIR_EL1, MAIR_WRITE_BACK) ?:
		       bare_set_register(cpu, TCR_EL1, TCR_FLAT)	 ?:
		       bare_set_register(cpu, TTBR0_EL1, board->tables)	 ?:
		       bare_set_register(cpu, SCTLR_EL1, SCTLR_ON)	 ?:
									   restart(cpu);
}

static int request_steal_time(const struct bare_cpu *cpu, uint64_t address, bool again)
{
	const struct kvm_device_attr attribute = { .group = KVM_ARM_VCPU_PVTIME_CTRL,
						   .attr = KVM_ARM_VCPU_PVTIME_IPA,
						   .addr = (uintptr_t)&address };

	return again ? 0 : ioctl(cpu->fd, KVM_SET_DEVICE_ATTR, &attribute);
}

const struct bare_arch native_bare_arch = {
	.vm_type = vm_type,
	.prepare = prepare,
	.start = start,
	.stop_exit = KVM_EXIT_MMIO,
	.flush_needs_ring = true,
	.restart = restart,
	.steps_that_warn = (const char *const[]){ "trap async", "trap scan", NULL },
	.return_code = 0xd65f03c0,
	.walk = { 0, TABLE_BITS, BLOCK_BITS },
	.records =
		(const struct kvm_record[]){ { "steal-time", request_steal_time, NULL, -1, true },
					     {} },
};
#endif
