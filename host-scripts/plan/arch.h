/* SPDX-License-Identifier: MIT */
/* All that differs between architectures, one row for each. Lists end with NULL. */
#ifndef PLAN_ARCH_H
#define PLAN_ARCH_H

#include "plan/kernel-format.h"

#define ARCH_NAMES "x86_64, aarch64 or ppc64le"

struct arch {
	const char *name; /* as uname gives it */
	const char *debian_name, *triplet;
	const char *kernel_flavours; /* Debian's, the best first */
	const char *built_image;     /* within a build tree */
	kernel_inspector *inspect_kernel;
	const char *qemu, *qemu_package;
	const char *console;
	const char *kvm_advice;	 /* for when there is no /dev/kvm */
	bool untraced_spinlocks; /* they may lack lock:contention_begin */
	const char *const *kvm_counters, *const *kvm_levels; /* in debugfs */

	struct {
		const char *const *machine;
		const char *const *on_4k_pages; /* more arguments on such a host */
		/* Both skip what is slow, or missing, only in an emulator. */
		const char *const *emulated_machine;
		const char *emulated_append;
		const char *const *firmware; /* the files that its QEMU needs */
		uint64_t ram_base; /* the guest-physical address of the first byte of RAM */
		uint64_t memory_step;
	} guest;

	struct {
		const char *machine, *cpu, *append; /* the last two may be NULL */
		/* May be NULL. It may take from the guests a feature that a distribution needs. */
		const char *emulated_append;
		/* May be NULL. More for an emulated lab's command line, measured on this machine.
		 */
		const char *(*clock_append)(void);
		const char *kvm_modules;
		const char
			*options;   /* of its kernel's configuration, beyond what every lab needs */
		uint64_t page_size; /* with Debian's kernel */
		uint64_t memory_step; /* of each node */
		/* A board with its own PCI ports, on which each socket is a node. */
		bool real_board;
	} lab;
};

/* NULL if there is no row for @name, which may be Debian's too. */
const struct arch *arch_find(const char *name);
/* This machine's row; NULL, with STATUS_SKIP, if there is none. */
const struct arch *host_arch(struct error *err);

#endif
