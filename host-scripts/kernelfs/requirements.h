/* SPDX-License-Identifier: MIT */
/* What a machine must have. A run stops at the first that is missing, and doctor lists them all. */
#ifndef KERNELFS_REQUIREMENTS_H
#define KERNELFS_REQUIREMENTS_H

#include "arch/arch.h"

enum requirement_scope {
	NEEDS_QEMU = 1 << 0,	 /* the lab, and a native run without host.qemu */
	NEEDED_BY_HOST = 1 << 1, /* every native run */
	NEEDED_BY_IMAGES = 1 << 2,
	NEEDED_BY_LRU_GEN = 1 << 3, /* a native run that turns MGLRU on */
	NEEDED_BY_GUESTS = 1 << 4,
	NEEDED_BY_PRESSURE = 1 << 5,
	NEEDS_MEMCG = 1 << 6,
	NEEDED_BY_NATIVE = NEEDED_BY_HOST | NEEDED_BY_GUESTS | NEEDED_BY_PRESSURE | NEEDS_MEMCG,
};

struct requirement {
	const char *name;
	unsigned int scope;
	/* Fails with what is missing, and the command that fixes it. Changes nothing. */
	int (*check)(const struct arch *arch, struct error *err);
};

/* Ends with a row that has no name. */
extern const struct requirement requirements[];

int requirements_check(unsigned int scope, const struct arch *arch, struct error *err);

#define DO_WITHOUT_KVM "leave out --kvm, or --set lab.accel=tcg"

/* Whether this machine's KVM can run a lab that has guests of its own. */
int nesting_check(const struct arch *arch, struct error *err);

#endif
