/* SPDX-License-Identifier: MIT */
#ifndef MICRO_FREE_MEMORY_H
#define MICRO_FREE_MEMORY_H

#include "loadgen/micro/options.h"

/* Fails with STATUS_USAGE if the machine, or our cgroup, has too little memory for the workload. */
int room_check(const struct micro_options *options, struct error *err);

#endif
