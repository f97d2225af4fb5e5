// SPDX-License-Identifier: MIT
/* Whether aging and eviction, flat out, break anything that goes on beside them. */
#include <inttypes.h>

#include "common/units.h"
#include "host/settings.h"
#include "run/stress/check.h"
#include "support/bind.h"

#define DIRTY_SECONDS 2
#define LEAST_TEARDOWNS 8
/* Reclaim with no pause would leave a guest no page to work with. */
#define RECLAIM_INTERVAL_MS 100
#define RECLAIM_AMOUNT MIB

static void note_cpus(struct bench *bench)
{
	struct idset cpus;

	if (bound_cpus(0, &cpus) && idset_count(&cpus) == 1)
		bench_note(bench, "the host has one CPU, so races were barely tested");
}

static int start_reclaiming(struct bench *bench, struct error *err)
{
	if (reclaim_driver.check(bench->run->host.cgroups->path, err))
		return -1;
	return aging_start(bench->run,
			   (struct aging_order){ &reclaim_driver,
						 .interval_ms = RECLAIM_INTERVAL_MS,
						 .amount = RECLAIM_AMOUNT },
			   err);
}

static int start_aging(struct bench *bench, struct error *err)
{
	if (bench_need_walk(bench, err))
		return start_reclaiming(bench, err);
	return aging_start(bench->run, (struct aging_order){ &lru_gen_driver }, err);
}

/* Each start write-protects the guest's memory anew, and each end lets huge pages back in. */
struct dirty_logging {
	struct errand errand;
	uint64_t last_look, starts;
};

static int keep_logging(struct errand *errand, struct flight *flight, struct error *err)
{
	struct dirty_logging *logging = (struct dirty_logging *)errand;
	bool started;

	if (seconds_since(logging->last_look) < 0.5)
		return 0;
	if (qmp_log_dirty_pages(&flight->run->guests->vm, DIRTY_SECONDS, &started, err))
		return -1;
	logging->starts += started;
	logging->last_look = clock_ns();
	return 0;
}

/* A new seed each time, so that a stale copy of a page shows. The first read is kept as @name. */
static int rewrite(struct bench *bench, const char *name, double seconds, struct errand *errand,
		   struct error *err)
{
	struct run *run = bench->run;
	uint64_t start, rounds = 0;

	bench->spent = true;
	if (pressure_apply(run, err) || start_aging(bench, err))
		return -1;
	for (start = clock_ns();
	     !bench_has_failed(bench) && (!rounds || seconds_since(start) < seconds); rounds++) {
		bench->seed++;
		if (bench_load(bench, PHASE_FILL, NULL, errand, err) ||
		    bench_load(bench, PHASE_READ, rounds ? NULL : name, errand, err))
			return -1;
	}
	bench_note(bench,
		   "%s: every value was rewritten and read %" PRIu64 " time%s, during %" PRIu64
		   " passes of %s",
		   name, rounds, plural(rounds), run->agers->passes, run->agers->driver->name);
	aging_stop(run);
	return 0;
}

static int rewrite_while_logging(struct bench *bench, double seconds, struct error *err)
{
	struct dirty_logging logging = { { keep_logging } };

	if (rewrite(bench, "dirty-log", seconds, &logging.errand, err))
		return -1;
	bench_figure(
		bench, STATUS_INVALID,
		(struct figure){ "starts of dirty logging", logging.starts, ">", 0, "events" });
	return 0;
}

static int rewrite_huge_pages(struct bench *bench, double seconds, struct error *err)
{
	auto_free struct sample *sample = xcalloc(1, sizeof(*sample));
	uint64_t huge = 0;

	if (access(THP_ENABLED, F_OK)) {
		bench_note(bench, "thp-on: left out, as this kernel has no THP on this machine");
		return 0;
	}
	if (thp_set(&bench->run->host.journal, "always", err) || bench_new_guest(bench, err))
		return -1;
	probes_read(&bench_guest(bench)->probes, sample);
	sample_find(sample, "cgroup.anon_thp", &huge);
	bench_figure(bench, STATUS_INVALID,
		     (struct figure){ "the guest's memory in huge pages", huge, ">", 0, "bytes" });
	return rewrite(bench, "thp-on", seconds, NULL, err);
}

int data_survives(struct bench *bench, struct error *err)
{
	double each = (double)bench->seconds / 3;

	note_cpus(bench);
	if (bench_any_guest(bench, err) || rewrite(bench, "thp-off", each, NULL, err))
		return -1;
	if (!bench_has_failed(bench) && rewrite_while_logging(bench, each, err))
		return -1;
	return bench_has_failed(bench) ? 0 : rewrite_huge_pages(bench, each, err);
}

int churn_for_the_log(struct bench *bench, struct error *err)
{
	note_cpus(bench);
	return bench_any_guest(bench, err) ?:
		       rewrite(bench, "thp-off", (double)bench->seconds, NULL, err);
}

static uint64_t times_asked(const struct bench *bench)
{
	uint64_t count = 0;

	tracepoint_count(&bench->run->probes.traces[TRACE_AGE], &count);
	return count;
}

/* Kills the guest @seconds after aging has reached it. Counts it in @reached if that came about. */
static int kill_once_aged(struct bench *bench, double seconds, uint64_t *reached, struct error *err)
{
	uint64_t before = times_asked(bench), start = clock_ns();

	while (times_asked(bench) == before &&
	       seconds_since(start) < (double)bench->run->plan->stall_timeout)
		if (watch_idly(bench->run, err))
			return -1;
	*reached += times_asked(bench) > before;
	return bench_wait(bench, seconds, err) ?: bench_stop_guest(bench, err);
}

int teardown_under_aging(struct bench *bench, struct error *err)
{
	struct run *run = bench->run;
	json_t *listed = json_object_get(run->record->result.json, "guests");
	uint64_t killed = 1, reached = 0, start;

	note_cpus(bench);
	if (bench_any_guest(bench, err) || start_aging(bench, err) ||
	    (run->agers->driver != &reclaim_driver && start_reclaiming(bench, err)))
		return -1;
	progress_step(&run->record->progress, "starting and killing guests");
	start = clock_ns();
	if (kill_once_aged(bench, 0, &reached, err))
		return -1;
	for (; reached == killed && !bench_has_failed(bench) &&
	       (killed <= LEAST_TEARDOWNS || seconds_since(start) < (double)bench->seconds);
	     killed++) {
		/* Each gets to another point of its boot. */
		if (guests_start(run, err) ||
		    kill_once_aged(bench, (double)(killed * 13 % 31) / 10, &reached, err))
			return -1;
		json_array_remove(listed, json_array_size(listed) - 1);
	}
	bench_figure(bench, STATUS_INVALID,
		     (struct figure){ "guests killed while KVM aged them", reached, ">=", killed,
				      "guests" });
	return 0;
}
