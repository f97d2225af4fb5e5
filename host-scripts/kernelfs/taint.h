/* SPDX-License-Identifier: MIT */
/*
 * What is left of the faults that the kernel has reported since its boot. Many reports come only
 * once, so a kernel that has made one can be broken in silence.
 */
#ifndef KERNELFS_TAINT_H
#define KERNELFS_TAINT_H

#include "common/util.h"

/* A set of these says what has happened. The first four are bits of /proc/sys/kernel/tainted. */
enum taint {
	TAINT_BAD_PAGE = 1 << 5,
	TAINT_OOPS = 1 << 7,
	TAINT_WARN = 1 << 9,
	TAINT_SOFT_LOCKUP = 1 << 14,
	TAINT_LOCKDEP_OFF = 1 << 30,
};

unsigned int taint_read(void);
/* The same from the texts of that file and of /proc/lockdep_stats, which may be empty. */
unsigned int taint_parse(const char *tainted, const char *lockdep_stats);
/* The gravest of @taints as "an oops (taint D)" and the like, or NULL if there is none. */
const char *taint_describe(unsigned int taints);

/* Makes every WARN_ON_ONCE() speak again. Returns those of @taints that still silence a report. */
unsigned int taint_rearm(unsigned int taints);

#endif
