// SPDX-License-Identifier: MIT
/* Whether data survives being written and read while the host ages and evicts it. */
#include <inttypes.h>

#include "common/units.h"
#include "host/settings.h"
#include "run/stress/check.h"

#define DIRTY_SECONDS 2
#define LEAST_EVICTION MIB

struct churn {
	struct errand errand;
	const char *name;
	const struct aging_driver *driver; /* may be NULL */
	bool dirty_logging;
	uint64_t resident; /* after the last eviction */
	uint64_t last_look;
	uint64_t evictions, loggings;
};

/*
 * Takes back half of what the guest has gained. A limit would take all of it, and flat-out aging
 * leaves the host no way to tell hot from cold: the guest would thrash, and never finish.
 */
static int evict_in_step(struct churn *churn, struct run *run, struct error *err)
{
	struct ager *evictor = &run->side_ager;
	uint64_t now = pressure_resident(run->guests), amount;

	if (ager_is_done(evictor)) {
		churn->evictions++;
		churn->resident = now;
		return ager_stop(evictor, err);
	}
	amount = (now - MIN(now, churn->resident)) / 2;
	if (evictor->driver || amount < LEAST_EVICTION)
		return 0;
	return aging_start(run, evictor,
			   (struct aging_order){ &reclaim_driver, .amount = amount, .rounds = 1 },
			   err);
}

/* Each start write-protects the guest's memory anew. */
static int keep_logging(struct churn *churn, struct run *run, struct error *err)
{
	bool started;

	if (!churn->dirty_logging || seconds_since(churn->last_look) < 0.5)
		return 0;
	if (qmp_log_dirty_pages(&run->guests->vm, DIRTY_SECONDS, &started, err))
		return -1;
	churn->loggings += started;
	churn->last_look = clock_ns();
	return 0;
}

static int keep_churning(struct errand *errand, struct flight *flight, struct error *err)
{
	struct churn *churn = (struct churn *)errand;

	return evict_in_step(churn, flight->run, err) ?: keep_logging(churn, flight->run, err);
}

/* The values start in swap. */
static int load_in_churn(struct bench *bench, struct churn *churn, size_t which, const char *name,
			 struct error *err)
{
	struct run *run = bench->run;

	if (pressure_apply(run, err) || bench_lift_limit(bench, err) ||
	    (churn->driver &&
	     aging_start(run, &run->ager, (struct aging_order){ churn->driver }, err)))
		return -1;
	churn->resident = pressure_resident(run->guests);
	if (bench_load(bench, which, name, &churn->errand, err))
		return -1;
	aging_stop(run);
	return 0;
}

static const struct aging_driver *choose_driver(const struct bench *bench)
{
	struct error unused;

	if (!bench_need_walk(bench, &unused))
		return &lru_gen_driver;
	return damon_driver.check(NULL, &unused) ? NULL : &damon_driver;
}

static void conclude(struct bench *bench, const struct churn *churn, uint64_t rounds)
{
	auto_free char *evictions = xasprintf("%s: evictions beside the requests", churn->name);

	bench_note(bench,
		   "%s: every value was rewritten and read %" PRIu64 " time%s; flat-out aging: %s",
		   churn->name, rounds, plural(rounds),
		   churn->driver ? churn->driver->name : "none, for want of a driver");
	bench_figure(bench, STATUS_INVALID,
		     (struct figure){ evictions, churn->evictions, ">", 0, "events" });
	if (churn->dirty_logging)
		bench_figure(bench, STATUS_INVALID,
			     (struct figure){ "starts of dirty logging", churn->loggings, ">", 0,
					      "events" });
}

/* A new seed each time, so that a stale copy of a page shows. The first read is kept as a phase. */
static int rewrite(struct bench *bench, const char *name, bool dirty_logging, double seconds,
		   struct error *err)
{
	struct churn churn = { { keep_churning }, name, choose_driver(bench), dirty_logging };
	uint64_t start = clock_ns(), rounds = 0;

	bench->spent = true;
	do {
		bench->seed++;
		if (load_in_churn(bench, &churn, PHASE_FILL, NULL, err) ||
		    load_in_churn(bench, &churn, PHASE_READ, rounds++ ? NULL : name, err))
			return -1;
		if (bench_has_failed(bench))
			return 0;
	} while (seconds_since(start) < seconds);
	conclude(bench, &churn, rounds);
	return 0;
}

static int rewrite_huge_pages(struct bench *bench, double seconds, struct error *err)
{
	if (access(THP_ENABLED, F_OK)) {
		bench_note(bench, "thp-on: left out, as this kernel has no THP on this machine");
		return 0;
	}
	if (thp_set(&bench->run->host.journal, "always", err) || bench_new_guest(bench, err))
		return -1;
	bench_figure(bench, STATUS_INVALID,
		     (struct figure){ "the guest's memory in huge pages",
				      bench_read(bench, "cgroup.anon_thp"), ">", 0, "bytes" });
	return rewrite(bench, "thp-on", false, seconds, err);
}

static int churn_small_pages(struct bench *bench, double seconds, struct error *err)
{
	bench_note_cpus(bench);
	if (reclaim_driver.check(bench->run->host.cgroups->path, err) ||
	    bench_any_guest(bench, err))
		return -1;
	return rewrite(bench, "thp-off", false, seconds, err);
}

int data_survives(struct bench *bench, struct error *err)
{
	double each = (double)bench->seconds / 3;

	if (churn_small_pages(bench, each, err) ||
	    (!bench_has_failed(bench) && rewrite(bench, "dirty-log", true, each, err)))
		return -1;
	return bench_has_failed(bench) ? 0 : rewrite_huge_pages(bench, each, err);
}

int churn_for_the_log(struct bench *bench, struct error *err)
{
	return churn_small_pages(bench, (double)bench->seconds, err);
}
