/* SPDX-License-Identifier: MIT */
/* What the checks share. */
#ifndef RUN_STRESS_CHECK_H
#define RUN_STRESS_CHECK_H

#include "common/figure.h"
#include "run/phase.h"

/* Those of stress_scenario. */
enum {
	PHASE_FILL,
	PHASE_READ,
	PHASE_HOT
};

struct bench {
	struct run *run;
	uint64_t seconds; /* the least that a racy check takes */
	json_t *check;	  /* the one under way, within the result */
	uint64_t seed;	  /* of the values that the guest holds */
	bool spent;	  /* the guest has been under pressure */
	bool churned;	  /* some check has aged or evicted */
};

/* A check judges through bench_figure() and run.findings. If it fails, its error counts too. */
typedef int check_function(struct bench *bench, struct error *err);

check_function aging_reaches_kvm, hot_pages_stay_young, idle_pages_grow_old;
check_function hot_set_survives_reclaim, bystander_survives_reclaim;
check_function data_survives, teardown_under_aging, churn_for_the_log;

/* Makes sure of a guest that holds every key. */
int bench_any_guest(struct bench *bench, struct error *err);
/* The same, of one that has not been under pressure. */
int bench_unspent_guest(struct bench *bench, struct error *err);
/* The same, of one that has done nothing else. */
int bench_new_guest(struct bench *bench, struct error *err);
int bench_lift_limit(const struct bench *bench, struct error *err);
/* Stops the guest, if there is one, and lifts its limit. */
int bench_stop_guest(struct bench *bench, struct error *err);

/* One of PHASE_*, with the bench's seed. Its figures are kept as the phase @name, unless NULL. */
int bench_load(struct bench *bench, size_t which, const char *name, struct errand *errand,
	       struct error *err);
/* Fails with STATUS_SKIP unless MGLRU can be made to walk the page tables. */
int bench_need_walk(const struct bench *bench, struct error *err);
/* That many passes of lru_gen. */
int bench_age(struct bench *bench, uint64_t passes, struct error *err);
/* Watches the guest for that long. */
int bench_wait(struct bench *bench, double seconds, struct error *err);

/* One of the guest's readings as it is now, or 0. */
uint64_t bench_read(const struct bench *bench, const char *name);
/* Records it. Unless it holds, the check's verdict becomes @otherwise. */
void bench_figure(struct bench *bench, enum status otherwise, struct figure figure);
void bench_note(struct bench *bench, const char *format, ...) PRINTF(2, 3);
/* For a racy check. */
void bench_note_cpus(struct bench *bench);

static inline struct guest *bench_guest(const struct bench *bench)
{
	return bench->run->guests;
}

static inline bool bench_has_failed(const struct bench *bench)
{
	return bench->run->findings->verdict == STATUS_FAIL;
}

/* The size of the values of one of PHASE_*, in the host's pages. */
static inline uint64_t bench_pages(const struct bench *bench, size_t which)
{
	const struct plan *plan = bench->run->plan;
	const struct phase *phase = &plan->phases[which];

	return range_size(phase->load.keys) * (uint64_t)phase->value_size / plan->facts->page_size;
}

#endif
