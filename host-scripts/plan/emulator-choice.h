/* SPDX-License-Identifier: MIT */
/* Which QEMU runs the lab. */
#ifndef PLAN_EMULATOR_CHOICE_H
#define PLAN_EMULATOR_CHOICE_H

#include "plan/plan.h"

#define EMULATOR_PREFIX "apt:"

struct emulator {
	const char *name;     /* a program, or apt:SERIES */
	unsigned int version; /* 0 if it is not known */
};

/* Follows lab.qemu, and downloads nothing. emulator_check() says whether the best will do. */
int emulator_choose(struct emulator *chosen, const struct scenario *scenario,
		    const struct arch *arch, struct error *err);
/* Fails with STATUS_SKIP if a healthy kernel could fail on the QEMU that @plan was made for. */
int emulator_check(const struct plan *plan, struct error *err);

static inline bool emulator_loses_dirty_bits(unsigned int version, const struct arch *arch)
{
	return arch->lab.loses_dirty_from && version >= arch->lab.loses_dirty_from;
}

#endif
