/* SPDX-License-Identifier: MIT */
/* All that differs between architectures, one row for each. Lists end with NULL. */
#ifndef PLAN_ARCH_H
#define PLAN_ARCH_H

#include "common/error.h"

#define KERNEL_HEAD_SIZE 65536
#define RELEASE_SIZE 65

struct arch {
	const char *name; /* as uname gives it */
	const char *debian_name;
	const char *qemu, *qemu_package;
	const char *const *firmware; /* the files that a guest's QEMU needs */
	const char *console;
	uint64_t ram_base; /* the guest-physical address of the first byte of RAM */
	const char *const *guest_machine;
	const char *emulated_guest_append; /* skips work that is slow only in an emulator */
	const char *const *lab_machine;
	uint64_t lab_page_size;
	const char *lab_kvm_modules;
	const char *const *kvm_counters, *const *kvm_levels; /* in debugfs */
	const char *built_image;			     /* within a build tree */
	/* Checks a kernel image by its first bytes, zero-padded. Gives its release, or "". */
	int (*inspect_kernel)(const unsigned char head[KERNEL_HEAD_SIZE], uint64_t file_size,
			      char release[RELEASE_SIZE], struct error *err);
};

/* NULL if there is no row for @name. */
const struct arch *arch_find(const char *name);

#endif
