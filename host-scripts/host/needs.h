/* SPDX-License-Identifier: MIT */
/* What a machine must have. A run stops at the first lack, and doctor lists them all. */
#ifndef HOST_NEEDS_H
#define HOST_NEEDS_H

#include "plan/arch.h"

enum need_scope {
	NEEDS_QEMU = 1 << 0,	 /* the lab, and a native run without host.qemu */
	NEEDED_BY_HOST = 1 << 1, /* every native run */
	NEEDED_BY_IMAGES = 1 << 2,
	NEEDED_BY_LRU_GEN = 1 << 3, /* a native run that turns MGLRU on */
	NEEDED_BY_GUESTS = 1 << 4,
	NEEDED_BY_PRESSURE = 1 << 5,
	NEEDS_MEMCG = 1 << 6,
	NEEDED_BY_NATIVE = NEEDED_BY_HOST | NEEDED_BY_GUESTS | NEEDED_BY_PRESSURE | NEEDS_MEMCG,
};

struct need {
	const char *name;
	unsigned int scope;
	/* Fails with the lack and the command that mends it. Changes nothing. */
	int (*check)(const struct arch *arch, struct error *err);
};

/* Ends with a row that has no name. */
extern const struct need needs[];

int needs_check(unsigned int scope, const struct arch *arch, struct error *err);

#endif
