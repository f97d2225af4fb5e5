/* SPDX-License-Identifier: MIT */
/* A running guest as the host kernel sees it, for probes and aging drivers to aim at. */
#ifndef KERNELFS_TARGET_H
#define KERNELFS_TARGET_H

#include "common/util.h"

struct target {
	const char *cgroup; /* its path */
	unsigned int node;
	pid_t pid;		/* of the process that holds its memory */
	uint64_t ram, ram_size; /* as addresses in that process */
};

#endif
