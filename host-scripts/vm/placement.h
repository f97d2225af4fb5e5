/* SPDX-License-Identifier: MIT */
/* Binding QEMU to a NUMA node, as numactl -N NODE -m NODE would. */
#ifndef VM_PLACEMENT_H
#define VM_PLACEMENT_H

#include "common/json.h"
#include "plan/facts.h"

/* Binds the calling process. Its threads and its memory follow, also across exec. */
int placement_bind(const struct node *node, struct error *err);

/* Adds to @placement where QEMU's threads and the RAM at @ram are. Fails if any is off @node. */
int placement_read_back(pid_t qemu, uint64_t ram, const struct node *node, json_t *placement,
			struct error *err);
/* The part of that for the RAM. @numa_maps is the text of /proc/PID/numa_maps. */
int placement_check_memory(const char *numa_maps, uint64_t ram, unsigned int node,
			   json_t *placement, struct error *err);

#endif
