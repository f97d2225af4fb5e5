/* SPDX-License-Identifier: MIT */
/*
 * A check is a short script over a guest, the drivers and the probes. Each has a file, with its
 * method in the opening comment, and a row in checks-table.c. These are the steps that they share.
 */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "launch/spec.h"
#include "run/aging.h"
#include "run/phase.h"

/* What --tier soak has in place of --duration. */
#define SOAK_SECONDS 600

/* The phases of the checks' scenario, in stress-scenario.c. */
enum check_load {
	LOAD_FILL, /* stores every value */
	LOAD_READ, /* reads every value once */
	LOAD_HOT,  /* reads a fifth of them again and again, until it is stopped */
};

/* What the checks of one run share. */
struct checker {
	struct run *run;
	uint64_t seconds;	     /* the least time that a racy check takes */
	struct check_result *result; /* of the check under way */
	uint64_t seed;		     /* of the values that the guest holds */
	bool guest_is_used; /* it has been under pressure; the check that does so sets this */
	bool any_pressure;  /* some earlier check did */
};

struct exact;

struct check {
	const char *name;
	/*
	 * It judges with check_expect(). If it fails, the status of @err is its verdict. Afterwards
	 * the agers are stopped, the guest's limit is lifted, and what it journalled is undone.
	 */
	int (*run)(struct checker *checker, struct error *err);
	const char *catches; /* for --list */
	/* It names the probes' files, if a phase of another check has this check's name. */
	const char *files;
	/* An exact check has this in place of run(). See exact/exact.h. */
	int (*exact)(struct exact *exact, struct error *err);
	bool racy;	     /* its process may use every CPU, and it heeds --duration */
	bool random;	     /* what it tries depends on the seed */
	bool own_phases;     /* it records phases, and the probes go by those */
	bool outside_cgroup; /* its process stays out, and starts others that join */
};

/*
 * Each makes sure of a guest that holds every value: any, one never under pressure, or a new one.
 */
int check_any_guest(struct checker *checker, struct error *err);
int check_unused_guest(struct checker *checker, struct error *err);
int check_new_guest(struct checker *checker, struct error *err);
/* A new guest that holds nothing yet. */
int check_empty_guest(struct checker *checker, struct error *err);
/* Stops the guest, if there is one, and lifts its limit. */
int check_stop_guest(struct checker *checker, struct error *err);
int check_lift_limit(const struct checker *checker, struct error *err);

/* NULL if none runs. */
static inline struct machine *check_guest(const struct checker *checker)
{
	return checker->run->machines.count ? checker->run->machines.items[0] : NULL;
}

/* Runs a load in the guest. It is recorded as the phase @name, unless that is NULL. */
int check_load(struct checker *checker, enum check_load which, const char *name,
	       struct side_work *side_work, struct error *err);
/* How many keys it has, and how many of the host's pages their values take. */
uint64_t check_keys(const struct checker *checker, enum check_load which);
uint64_t check_pages(const struct checker *checker, enum check_load which);

/* Fails with STATUS_SKIP unless this kernel has @driver. */
int check_needs(const struct checker *checker, const struct aging_driver *driver,
		struct error *err);
/* Does that many passes of lru_gen. */
int check_age(struct checker *checker, uint64_t passes, struct error *err);
/* Does one, and gives the number of the guest's pages that it found young. */
int check_count_promotions(struct checker *checker, uint64_t *pages, struct error *err);
/* Has memory.reclaim take half of what the guest has in memory, in one pass. */
int check_plan_reclaim(const struct checker *checker, struct aging_order *order, struct error *err);
int check_wait(struct checker *checker, double seconds, struct error *err);

/* One of the guest's readings as it is now. Fails with STATUS_INVALID if it cannot be read. */
int check_read(const struct checker *checker, const char *name, uint64_t *value, struct error *err);

/* Records that @value should be in @relation to @bound. If not, the verdict becomes @otherwise. */
void check_expect(struct checker *checker, enum status otherwise, const char *name, uint64_t value,
		  const char *relation, uint64_t bound, const char *unit);
void check_add_figure(struct checker *checker, enum status otherwise, struct evidence figure);
void check_note(struct checker *checker, const char *format, ...) PRINTF(2, 3);
/* Notes why the host cannot do @part of the check. The run's headline counts those. */
void check_leave_out(struct checker *checker, const char *part, const char *format, ...)
	PRINTF(3, 4);
/*
 * The verdict for accesses of a Linux guest that aging did not see. Until the next flush, a
 * hypervisor below the host need not notice that a bit was cleared, and so does not set it again.
 */
enum status check_blame_for_misses(struct checker *checker);
/* For a racy check: notes it if the host has only one CPU. */
void check_note_cpus(struct checker *checker);

static inline bool check_has_failed(const struct checker *checker)
{
	return checker->run->findings->status == STATUS_FAIL;
}

#endif
