/* SPDX-License-Identifier: MIT */
/* One source of readings. Only read() is required. */
#ifndef HOST_PROBE_H
#define HOST_PROBE_H

#include "host/probes/probes.h"

struct probe {
	int (*open)(struct probes *probes, struct error *err);
	int (*attach)(struct probes *probes, pid_t qemu, uint64_t ram, uint64_t ram_size,
		      struct error *err);
	void (*read)(const struct probes *probes, struct sample *sample);
	void (*close)(struct probes *probes);
};

extern const struct probe vmstat_probe, memcg_probe, psi_probe, trace_probe, kvm_probe, cpu_probe;

/* Adds the reading PREFIX.NAME, which is missing because of @lack until that is cleared. */
struct reading *sample_add(struct sample *sample, const char *prefix, const char *name,
			   const char *unit, const char *lack);

struct counter {
	const char *name, *unit;
	bool level;
};

/*
 * Adds each of @counters, which end with one that has no name, from a file of "NAME VALUE" lines.
 */
void sample_add_keyed(struct sample *sample, const char *prefix, int dir, const char *path,
		      const struct counter *counters);

#endif
