/* SPDX-License-Identifier: MIT */
/* What the host kernel did, as counters read at one moment. */
#ifndef HOST_PROBES_H
#define HOST_PROBES_H

#include <time.h>

#include "host/probes/tracepoint.h"
#include "plan/arch.h"

#define MAX_READINGS 96

struct reading {
	char name[64];
	const char *unit;
	bool level;	  /* it rises and falls, so its difference means nothing */
	const char *lack; /* why it could not be read, or NULL */
	uint64_t value;
};

/* Every sample of a run has the same readings in the same order. */
struct sample {
	struct reading readings[MAX_READINGS];
	size_t count;
	uint64_t time;
};

enum {
	TRACE_AGE,
	TRACE_TEST_AGE,
	TRACE_UNMAP,
	TRACE_GUEST_AGE,
	TRACE_COUNTERS
};

/* The whole host's, one guest's, or those of the cgroup of the host's own phases. */
enum probed {
	PROBED_HOST,
	PROBED_GUEST,
	PROBED_CGROUP
};
struct probes {
	const struct arch *arch;
	enum probed what;
	int cgroup;    /* borrowed; -1 for the host */
	int kvm_stats; /* the guest's folder in debugfs */
	struct tracepoint traces[TRACE_COUNTERS];
	clockid_t *kswapds; /* their CPU clocks */
	size_t kswapd_count;
};

/* Call this before any guest starts, and probes_close() whether it fails or not. */
int probes_open(struct probes *probes, const struct arch *arch, enum probed what, int cgroup,
		struct error *err);
/* Points a guest's at QEMU's process, and at the guest's RAM within it. */
int probes_attach(struct probes *probes, pid_t qemu, uint64_t ram, uint64_t ram_size,
		  struct error *err);
void probes_read(const struct probes *probes, struct sample *sample);
void probes_close(struct probes *probes);

/* Turns the counters in @later into their rise since @earlier. */
void sample_subtract(struct sample *later, const struct sample *earlier);
/* Adds each reading of @part to the one of its name in @sum, which gains any that it lacks. */
void sample_add_up(struct sample *sum, const struct sample *part);
/* Leaves @value alone if the reading is missing. */
bool sample_find(const struct sample *sample, const char *name, uint64_t *value);

#endif
