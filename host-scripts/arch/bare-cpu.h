/* SPDX-License-Identifier: MIT */
/*
 * How an architecture starts a vCPU of the bare guest. Its addresses are guest-physical, and the
 * guest sees memory at those same addresses.
 */
#ifndef ARCH_BARE_CPU_H
#define ARCH_BARE_CPU_H

#include <linux/kvm.h>
#include <sys/ioctl.h>

#include "common/error.h"
#include "common/units.h"

#define BARE_MAX_ADDRESS (512 * GIB)
#define BARE_TABLES_SIZE (8 * MIB)
#define BARE_CPU_OWN_SIZE (64 * KIB)
#define BARE_NESTED_GUESTS 2
/* KVM_DIRTY_LOG_PAGE_OFFSET, which the headers of Linux 6.1 have only for x86. */
#define BARE_RING_PAGE 64

struct bare_board {
	int kvm, vm;
	uint8_t *memory; /* address 0 */
	uint64_t tables; /* BARE_TABLES_SIZE for the architecture's use */
	uint64_t end;	 /* of the highest memslot */
	bool nests;	 /* its vCPUs will run nested guests */
};

struct bare_cpu {
	int fd;
	uint64_t entry, stack, argument;
	uint64_t own; /* BARE_CPU_OWN_SIZE for the architecture's use */
};

/* Those that return an int give 0, or -1 with errno. */
struct bare_arch {
	unsigned long vm_type;
	/* Before the vCPUs are created, and then for each. */
	int (*prepare)(const struct bare_board *board);
	int (*start)(const struct bare_board *board, const struct bare_cpu *cpu);
	unsigned int stop_exit; /* the KVM_EXIT_* with which the program stops */
	/* May be NULL, if it is enough to collect a dirty log. Flushes the whole VM's TLBs. */
	int (*flush)(const struct bare_board *board);
	bool flush_needs_ring; /* to collect a bitmap flushes only that memslot */
	/* Both may be NULL. They have KVM write the time to a page at the next run, and write it
	 * again. */
	int (*publish_clock)(const struct bare_cpu *cpu, uint64_t address);
	int (*update_clock)(const struct bare_cpu *cpu);
	/* Both may be NULL. The first fails with STATUS_SKIP; the other gives bare_order.nested. */
	int (*check_nesting)(int kvm, struct error *err);
	uint64_t (*enter_nested)(const struct bare_board *board, const struct bare_cpu *cpu,
				 unsigned int which);
};

static inline int bare_set_register(const struct bare_cpu *cpu, uint64_t id, uint64_t value)
{
	return ioctl(cpu->fd, KVM_SET_ONE_REG, &(struct kvm_one_reg){ id, (uintptr_t)&value });
}

/* That of the machine that we were built for. */
extern const struct bare_arch native_bare_arch;

#endif
