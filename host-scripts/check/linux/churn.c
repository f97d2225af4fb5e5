// SPDX-License-Identifier: MIT
/*
 * A round pushes the guest out to swap, has it rewrite every value with a new seed, pushes it out
 * again, and has it read them. Beside the requests, one driver ages without pause and
 * memory.reclaim evicts. A stale or lost page then shows as a corrupt or missing value.
 */
#include "check/linux/churn.h"

#include <inttypes.h>

#include "run/pressure.h"

#define DIRTY_SECONDS 2
#define LEAST_EVICTION MIB
#define HARDWARE_EVICTIONS 100
#define HARDWARE_SECONDS 60

struct churning {
	struct side_work side_work;
	struct checker *checker;
	struct churn_order order;
	const struct aging_driver *driver; /* may be NULL */

	uint64_t resident; /* after the last eviction */
	uint64_t last_look;
	uint64_t evictions, loggings;
	uint64_t most_huge; /* the bytes in huge pages, at their peak in this round */
};

/*
 * Takes back half of what the guest has gained. A limit would take all of it, and aging without
 * pause leaves the host no way to tell hot from cold: the guest would thrash, and never finish.
 */
static int evict_in_step(struct churning *churning, struct run *run, struct error *err)
{
	struct ager *evictor = &run->side_ager;
	uint64_t now, amount;

	if (cgroup_resident(check_guest(churning->checker)->cgroup, &now, err))
		return -1;
	if (ager_is_done(evictor)) {
		churning->evictions++;
		churning->resident = now;
		return ager_stop(evictor, err);
	}
	amount = (now - MIN(now, churning->resident)) / 2;
	if (evictor->driver || amount < LEAST_EVICTION)
		return 0;
	return aging_start(run, evictor,
			   (struct aging_order){ &reclaim_driver, .amount = amount, .rounds = 1 },
			   err);
}

/* Each start of dirty logging write-protects the guest's memory anew. */
static int keep_logging(struct churning *churning, struct error *err)
{
	bool started;

	if (!churning->order.dirty_logging || seconds_since(churning->last_look) < 0.5)
		return 0;
	if (qmp_log_dirty_pages(&check_guest(churning->checker)->agent, DIRTY_SECONDS, &started,
				err))
		return -1;
	churning->loggings += started;
	churning->last_look = clock_ns();
	return 0;
}

static int keep_churning(struct side_work *side_work, struct jobs *jobs, struct error *err)
{
	struct churning *churning = (struct churning *)side_work;
	uint64_t huge = 0;

	if (churning->order.huge_pages &&
	    check_read(churning->checker, "cgroup.anon_thp", &huge, err))
		return -1;
	churning->most_huge = MAX(churning->most_huge, huge);
	snprintf(side_work->state, sizeof(side_work->state), "%" PRIu64 " eviction%s so far",
		 churning->evictions, plural(churning->evictions));
	return evict_in_step(churning, jobs->run, err) ?: keep_logging(churning, err);
}

static int load_from_swap(struct churning *churning, enum check_load which, const char *name,
			  struct error *err)
{
	struct checker *checker = churning->checker;
	struct run *run = checker->run;

	checker->guest_is_used = true;
	if (pressure_apply(run, err) || check_lift_limit(checker, err) ||
	    (churning->driver &&
	     aging_start(run, &run->ager, (struct aging_order){ churning->driver }, err)) ||
	    cgroup_resident(check_guest(checker)->cgroup, &churning->resident, err) ||
	    check_load(checker, which, name, &churning->side_work, err))
		return -1;
	aging_stop(run);
	return 0;
}

static const struct aging_driver *choose_driver(const struct checker *checker)
{
	struct error unused;

	if (!check_needs(checker, &lru_gen_driver, &unused))
		return &lru_gen_driver;
	return check_needs(checker, &damon_driver, &unused) ? NULL : &damon_driver;
}

static void conclude(const struct churning *churning, uint64_t rounds, uint64_t least_huge)
{
	const struct churn_order *order = &churning->order;
	auto_free char *evictions = xasprintf("%s: evictions beside the requests", order->name);
	struct checker *checker = churning->checker;

	check_note(checker,
		   "%s: every value was rewritten and read %" PRIu64 " time%s; flat-out aging: %s",
		   order->name, rounds, plural(rounds),
		   churning->driver ? churning->driver->name :
				      "none, as this kernel has no driver for it");
	check_expect(checker, STATUS_INVALID, evictions, churning->evictions, ">", 0, "events");
	if (order->dirty_logging)
		check_expect(checker, STATUS_INVALID, "starts of dirty logging", churning->loggings,
			     ">", 0, "events");
	if (order->huge_pages)
		check_expect(checker, STATUS_INVALID, "the guest's memory in huge pages",
			     least_huge, ">", 0, "bytes");
}

/* Hardware does a round in a second, in which an eviction meets few requests. */
static bool needs_more(const struct churning *churning, uint64_t start)
{
	bool hardware = churning->checker->run->plan->facts->runs_on != RUNS_ON_EMULATOR;
	double seconds = seconds_since(start);

	return seconds < churning->order.seconds ||
	       (hardware && churning->evictions < HARDWARE_EVICTIONS && seconds < HARDWARE_SECONDS);
}

int churn(struct checker *checker, struct churn_order order, struct error *err)
{
	struct churning churning = { { keep_churning }, checker, order, choose_driver(checker) };
	uint64_t start = clock_ns(), rounds = 0, least_huge = UINT64_MAX;

	if (check_needs(checker, &reclaim_driver, err))
		return -1;
	if (!churning.driver)
		record_warning(
			checker->run->record,
			"%s: neither MGLRU's walk nor DAMON can be used, so only eviction ages the guest",
			checker->result->name);
	while (!check_has_failed(checker) && (!rounds || needs_more(&churning, start))) {
		/* Swap gives back small pages. Only untouched memory comes as huge ones. */
		if ((order.huge_pages ? check_empty_guest : check_any_guest)(checker, err))
			return -1;
		checker->seed++;
		churning.most_huge = 0;
		if (load_from_swap(&churning, LOAD_FILL, NULL, err) ||
		    load_from_swap(&churning, LOAD_READ, rounds++ ? NULL : order.name, err))
			return -1;
		least_huge = MIN(least_huge, churning.most_huge);
	}
	if (!check_has_failed(checker))
		conclude(&churning, rounds, least_huge);
	return 0;
}
