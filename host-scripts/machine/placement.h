/* SPDX-License-Identifier: MIT */
/* Binding QEMU to its place, and checking that it is there. */
#ifndef MACHINE_PLACEMENT_H
#define MACHINE_PLACEMENT_H

#include "machine/qmp.h"

/* Binds the calling process, as numactl would. Its threads and memory follow, also across exec. */
int placement_bind(const struct place *place, bool numa, struct error *err);
/* Gives each vCPU its own CPU, and the other threads theirs, if the place says so. */
int placement_pin(const struct qemu_facts *qemu, const struct place *place, struct error *err);

/* Each adds to @placement what it finds, and fails if anything is out of place. */
int placement_check_threads(const struct qemu_facts *qemu, const struct place *place,
			    json_t *placement, struct error *err);
int placement_check_memory(const struct qemu_facts *qemu, const struct place *place,
			   json_t *placement, struct error *err);
/* The latter, from the text of /proc/PID/numa_maps. */
int numa_maps_check(const char *numa_maps, uint64_t ram, unsigned int node, json_t *placement,
		    struct error *err);

#endif
