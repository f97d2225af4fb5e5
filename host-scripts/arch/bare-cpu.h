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

/* Something that KVM itself writes into a guest's page, when a vCPU next runs. */
struct kvm_record {
	const char *name;
	/* @again says that this vCPU's last call was for the same record and address. */
	int (*request)(const struct bare_cpu *cpu, uint64_t address, bool again);
	int (*cancel)(const struct bare_cpu *cpu); /* may be NULL; the vCPU then runs again */
	int counter;				   /* the offset of 32 bits that change, or -1 */
	bool stays;				   /* it can be neither cancelled nor moved */
};

/* For BARE_WALK. The top table's last entry maps the window through the page's third. */
#define BARE_LINK_INDEX 511
#define BARE_WINDOW (BARE_LINK_INDEX * GIB + 4 * MIB)

/* Those that return an int give 0, or -1 with errno. */
struct bare_arch {
	/* May be NULL, for 0. It may lower @limit, the end of the guest's physical addresses. */
	unsigned long (*vm_type)(int kvm, uint64_t *limit);
	/* Before the vCPUs are created, and then for each. */
	int (*prepare)(const struct bare_board *board);
	int (*start)(const struct bare_board *board, const struct bare_cpu *cpu);
	/* Puts a vCPU back at the start of its program. */
	int (*restart)(const struct bare_cpu *cpu);
	unsigned int stop_exit; /* the KVM_EXIT_* with which the program stops */
	/* Each has one of these three ways to flush the whole VM's TLBs. */
	int (*flush)(const struct bare_board *board);
	bool flush_needs_ring; /* the dirty log's reset does; a bitmap's only for its memslot */
	bool unmap_flushes;    /* the MMU notifier does, for any page that it unmaps */
	uint32_t return_code;  /* an instruction */
	struct {
		uint64_t table;		   /* that maps 1G with each entry, from board.tables on */
		uint64_t link_bits, entry; /* both are 0 if the guest has no page tables */
		uint64_t accessed;	   /* the bit that a walk sets in that entry, or 0 */
	} walk;
	const struct kvm_record *records; /* they end with one that has no name */
	const char *emulation_switch;	  /* turns BARE_EMULATED on; may be NULL */
	/* In debugfs, how many of KVM's entries are small, and as large as a THP; may be NULL. */
	const char *small_entries, *huge_entries;
	/* Known faults of Linux; see docs/sequences.md. The steps, if any, are not drawn. */
	const char *const *steps_that_warn;
	bool warns_of_soft_dirty;
	/* May be NULL. From then on, the vCPU sees the memslots of address space 1. */
	int (*enter_smm)(const struct bare_cpu *cpu);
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
