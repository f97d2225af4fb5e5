/* SPDX-License-Identifier: MIT */
/* A run on this machine's own kernel, while it is under way. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "driver/ager.h"
#include "host/host.h"
#include "machine/machine.h"
#include "run/kernel-log.h"

struct run_spec;

struct run {
	const struct run_spec *spec; /* only its task looks into it */
	bool own_boot;		     /* copied from that */
	const struct plan *plan;
	struct record *record;
	struct verdict *findings; /* the result's, or those of the check that is under way */
	struct images images;
	struct host host;
	struct probes probes;
	struct kernel_log log;

	/* First the guests, and then the host if it has phases. */
	LIST_OF(struct machine) machines;
	struct target *guests;
	size_t guest_count;

	/* Whose pressure the machines are under. The phase is NULL for the scenario's. */
	struct {
		const char *by; /* NULL until there is any */
		const struct phase *phase;
	} pressed;
	/* The size that is on offer for replays, and how many changes the journal had before. */
	struct {
		uint64_t bytes;
		size_t changes;
	} folios;

	struct ager ager;      /* the one whose metrics a phase records */
	struct ager side_ager; /* for what a check does beside it */

	struct {
		const char *step; /* NULL until sampling starts */
		uint64_t start;
		struct sample last; /* the host's readings, and the sum of the machines' */
	} timeline;
	size_t turn;	       /* of the machine to be heard next */
	uint64_t swap_checked; /* the time of the sample at which that was last done */
};

/* The first machine's clock, which stands still while the launcher is stopped. */
static inline uint64_t run_clock(const struct run *run)
{
	return run->machines.items[0]->agent.watched;
}

static inline double run_seconds_since(const struct run *run, uint64_t then)
{
	return ns_to_sec(run_clock(run) - then);
}

static inline struct probe_site run_probe_site(struct run *run, enum probe_scope scope, int cgroup)
{
	return (struct probe_site){ scope,
				    run->plan->scenario,
				    run->plan->facts->arch,
				    &run->host.journal,
				    run->record,
				    cgroup,
				    run->own_boot,
				    run->plan->work.undisturbed };
}

#endif
