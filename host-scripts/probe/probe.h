/* SPDX-License-Identifier: MIT */
/*
 * A probe watches the host. Most only read counters, once a second and at both ends of a phase,
 * and each reading becomes a metric. A probe with a key runs only if the scenario sets that key.
 */
#ifndef PROBE_PROBE_H
#define PROBE_PROBE_H

#include "arch/arch.h"
#include "host/journal.h"
#include "kernelfs/target.h"
#include "probe/sample.h"
#include "result/record.h"
#include "scenario/keys.h"

/* A probe runs once for the whole host, or once for each cgroup of the kinds that it names. */
enum probe_scope {
	PROBE_HOST = 1 << 0,
	PROBE_GUEST = 1 << 1,
	PROBE_HOST_PHASES = 1 << 2,
	PROBE_CGROUP = PROBE_GUEST | PROBE_HOST_PHASES,
};

/* What the probes of one scope look at. */
struct probe_site {
	enum probe_scope scope;
	const struct scenario *scenario;
	const struct arch *arch;
	struct journal *journal;
	struct record *record;
	int cgroup; /* its folder; -1 for the host */
	bool in_lab;
	bool undisturbed; /* a phase measures the very paths that a tracepoint would slow */

	/* Once they have been attached: that one guest or, for the host, all of them. */
	const struct target *guests;
	size_t guest_count;
};

/* A probe at work. */
struct probe {
	const struct probe_ops *ops;
	const struct probe_site *site;
	const char *value; /* of its key */
	void *own;	   /* ops->size bytes, which start as zeroes */
	bool watching;	   /* the phase or check that is under way, if it goes by the phase */
};

static inline bool probe_watches_all(const struct probe *probe)
{
	return truth_of(probe->value) > 0;
}

/* Every operation is optional. They are listed in the order in which they are called. */
struct probe_ops {
	unsigned int scope;
	size_t size;
	struct extra_key key;
	const char *plan_text[2]; /* its line in the plan; its key's value goes between the two */
	unsigned int most_guests; /* if not 0, it needs from one guest up to this many */
	/*
	 * It slows the kernel, so its key is y, n or the names of the phases to watch. With names,
	 * a kernel that lacks what it needs gets a warning, and the run goes on without it.
	 */
	bool by_phase;

	/* No guest runs yet, so this is the time to patch the kernel's text. */
	int (*open)(struct probe *probe, struct error *err);
	/* The guests have started. It comes again whenever a check starts new ones. */
	int (*attach)(struct probe *probe, struct error *err);
	/* It must add the same readings each time. */
	void (*read)(struct probe *probe, struct sample *sample);

	/* From here on, only begin() and close() are for every scope. This one comes very often. */
	void (*poll)(struct probe *probe);
	/* Before a phase's programs or a check start. finish() follows, even if this fails. */
	int (*prepare)(struct probe *probe, const char *phase, struct error *err);
	/* At the phase's first request, and at its last. */
	void (*begin)(struct probe *probe);
	void (*end)(struct probe *probe);
	/* Adds metrics beyond its readings, whose @rise is recorded already. */
	void (*record)(struct probe *probe, const char *phase, const struct sample *rise);
	void (*finish)(struct probe *probe);
	/* After the last phase or check. With @any_time, the time between phases counts too. */
	void (*judge)(struct probe *probe, bool any_time);
	/* It comes even if open() failed. */
	void (*close)(struct probe *probe);
};

#endif
