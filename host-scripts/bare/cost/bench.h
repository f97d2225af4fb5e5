/* SPDX-License-Identifier: MIT */
/*
 * Carries out the workload "cost". Each figure is the CPU time of one operation, divided by its
 * pages, and the median of several rounds. Under a counted clock, that is a number of instructions.
 */
#ifndef BARE_COST_BENCH_H
#define BARE_COST_BENCH_H

#include <pthread.h>
#include <stdatomic.h>

#include "bare/cost/ticks.h"
#include "bare/vm.h"
#include "kernelfs/pagemap.h"
#include "kernelfs/target.h"
#include "result/result.h"
#include "workload/cost.h"

/* The real-time priority of its thread. */
#define BENCH_PRIORITY 1

/* What KVM's page tables say of a page that is resident in the host. */
enum page_state {
	PAGES_UNMAPPED,
	PAGES_YOUNG,
	PAGES_OLD,
	PAGE_STATES
};

extern const char *const page_state_names[PAGE_STATES];

struct bench_figure {
	char *name;
	double *rounds; /* each in nanoseconds for a page, the least first */
	size_t count;
};

/* Of an even number, the lower: what disturbs a round nearly always adds to it. */
static inline double bench_median(const struct bench_figure *figure)
{
	return figure->rounds[(figure->count - 1) / 2];
}

/* It must not move. */
struct bench {
	/* The caller sets these. */
	struct vm *vm;
	struct target target;
	bool may_use_damon; /* the launcher has put it in the journal */
	struct cost_options options;

	pthread_t thread;
	atomic_bool busy, stop;
	atomic_size_t steps; /* rises while it gets somewhere */
	struct ticks ticks;
	struct pagemap pagemap;
	size_t stride; /* small pages in each of the pages that it measures */

	/* They may be read once it is no longer busy. */
	LIST_OF(struct bench_figure) figures;
	text_map unmeasured;
	size_t resident;    /* how many of the pages it has seen in memory */
	struct error error; /* STATUS_PASS unless it has failed */
};

/* Starts a thread, which replaces all of the guest's memory. */
int bench_start(struct bench *bench, struct error *err);
/* Once it is no longer busy, frees what it has found. */
void bench_finish(struct bench *bench);

/* The rest are for the files of this folder. The first two are the parts of the work. */
int bench_aging(struct bench *bench, struct error *err);
int bench_eviction(struct bench *bench, struct error *err);

/* Maps new memory, and has the host write each page. KVM then maps none of them. */
int bench_new_pages(struct bench *bench, struct error *err);
/* Has the guest read each page. Adds its CPU time to @ns, unless that is NULL. */
int bench_read_pages(struct bench *bench, uint64_t *ns, struct error *err);
/* The frame of each page, or 0 if the host does not map it. Returns how many it maps, or -1. */
ssize_t bench_find_frames(struct bench *bench, uint64_t *frames, struct error *err);
/* Fails if it has been told to stop. */
int bench_step(struct bench *bench, struct error *err);
/* One round of the figure WHAT_STATE, or of WHAT if @state is NULL. */
void bench_note(struct bench *bench, const char *what, const char *state, uint64_t ns,
		size_t pages);
void bench_lacks(struct bench *bench, const char *what, const char *state, const char *why);

/* The part of bench_aging() for DAMON. Fails with STATUS_SKIP if that cannot be used. */
int bench_damon(struct bench *bench, enum page_state state, struct error *err);

static inline uint8_t *bench_page(const struct bench *bench, size_t page)
{
	return ram_host_address(bench->vm->ram, page * bench->stride);
}

static inline size_t bench_bytes(const struct bench *bench)
{
	return bench->options.pages * bench->stride * bench->vm->ram->page_size;
}

#endif
