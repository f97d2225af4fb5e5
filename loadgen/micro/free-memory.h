/* SPDX-License-Identifier: MIT */
/* The check that a workload fits in memory, before it starts. */
#ifndef MICRO_FREE_MEMORY_H
#define MICRO_FREE_MEMORY_H

#include "loadgen/micro/options.h"

/* Fails with STATUS_USAGE if the machine, or our cgroup, has too little memory for the workload. */
int free_memory_check(const struct micro_options *options, struct error *err);

#endif
