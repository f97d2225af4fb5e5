// SPDX-License-Identifier: MIT
#include "plan/plan.h"

#include <inttypes.h>

#include "common/text.h"
#include "common/units.h"
#include "plan/expect.h"
#include "plan/memcached.h"
#include "plan/phases.h"
#include "plan/places.h"
#include "plan/swap.h"

/* What a guest needs for its kernel and image: with less it cannot work, and with more it does. */
#define GUEST_LEAST_OWN (96 * MIB)
#define GUEST_AMPLE_OWN (192 * MIB)
#define GUEST_PER_VCPU (8 * MIB)

/* A node may fall this far short of the limit before the run is another experiment. */
#define LEAST_SHARE_OF_LIMIT 0.75
#define AGING_SHARE 32 /* a pass of memory.reclaim asks for this part of the footprint */
/* Their addresses must fit in one of the kernel's filters. */
#define MAX_WATCHED_LOCKS 64

static int plan_guest_memory(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	/* struct page and page tables take about 2%. */
	uint64_t ample = ROUND_UP(plan->footprint + plan->footprint / 25 + GUEST_AMPLE_OWN +
					  scenario->guest.vcpus * GUEST_PER_VCPU,
				  64 * MIB);

	plan->guest_memory =
		ROUND_UP(scenario->guest.memory ?: ample, plan->facts->arch->guest.memory_step);
	if (plan->guest_memory >= plan->footprint + GUEST_LEAST_OWN)
		return 0;
	error_usage(err, "%s cannot hold the %s that the phases store, and the guest's own %s",
		    format_size(plan->guest_memory).s, format_size(plan->footprint).s,
		    format_size(GUEST_LEAST_OWN).s);
	error_fix(err, "try --set guest.memory=%" PRIu64 "M, or store less", ample / MIB);
	return scenario_blame(scenario, "guest.memory", err);
}

/* A full node presses the guests on it, whatever was asked for. The smallest sets the limit. */
static int fit_limit_to_nodes(struct plan *plan, struct error *err)
{
	const struct place *least = plan->places;
	uint64_t wanted = MIN(plan->limit, plan->footprint), share;

	for (size_t i = 0; i < plan->scenario->guest.count; i++)
		if (place_room(&plan->places[i]) < place_room(least))
			least = &plan->places[i];
	share = place_room(least);
	if (!pressure_is_by_node(plan->scenario)) {
		if (share < wanted)
			strv_addf(
				&plan->warnings,
				"node %u has room for only %s a guest, so it will run out before the limit is reached",
				least->node->id, format_size(share).s);
		return 0;
	}
	plan->limit = MIN(plan->limit, share);
	if ((double)share >= LEAST_SHARE_OF_LIMIT * (double)wanted)
		return 0;
	error_set(err, STATUS_SKIP, "node %u has room for %s a guest, and the scenario needs %s",
		  least->node->id, format_size(share).s, format_size(wanted).s);
	return error_fix(err, "scale it to this machine with --fit");
}

static void plan_pressure(struct plan *plan)
{
	uint64_t page = plan->facts->page_size;
	bool measured = false;

	plan->limit = MAX(plan->limit / page, 1) * page;
	for (struct phase *phase = plan->phases; phase < plan->phases + plan->phase_count;
	     phase++) {
		measured |= phase->measured;
		if (phase->measured)
			phase->swap_ins_per_hit = expect_swap_ins_per_hit(phase, plan->limit, page);
	}
	if (!measured)
		strv_add(&plan->warnings,
			 "no phase reads anything back, so the run will be invalid");
	if (plan->limit >= plan->footprint)
		strv_add(
			&plan->warnings,
			"the guest may keep its whole workload resident, so the run will be invalid");
}

static int plan_aging(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	plan->aging_amount = ROUND_UP(scenario->aging.amount ?: plan->footprint / AGING_SHARE + 1,
				      plan->facts->page_size);
	if (streq(scenario->aging.driver, "none") &&
	    json_object_get(scenario->values, "aging.interval"))
		strv_add(&plan->warnings, "aging.interval does nothing without an aging.driver");
	if (scenario->aging.amount && !streq(scenario->aging.driver, "memory.reclaim"))
		strv_add(&plan->warnings, "aging.amount is only for aging.driver = memory.reclaim");
	if (!scenario->probe.mmu_lock || scenario->guest.count <= MAX_WATCHED_LOCKS)
		return 0;
	error_usage(err, "it can watch at most %d guests; lower guest.count", MAX_WATCHED_LOCKS);
	return scenario_blame(scenario, "probe.mmu_lock", err);
}

static void plan_timeouts(struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	bool emulated = plan->facts->runs_on == RUNS_ON_EMULATOR;
	uint64_t for_size = plan->guest_memory / GIB + scenario->guest.vcpus - 1;
	/* The guests boot at the same time, and may share their CPUs. */
	uint64_t others = scenario->guest.count - 1;
	uint64_t boot = emulated ? 90 + 10 * for_size + 60 * others : 30 + for_size + others;

	plan->boot_timeout = scenario->guest.timeout ?: boot;
	plan->stall_timeout = scenario->guest.timeout ?: 60;
}

int plan_workload(struct plan *plan, const struct scenario *scenario, struct error *err)
{
	*plan = (struct plan){ .scenario = scenario };
	if (plan_phases(plan, err) || plan_memcached(plan, err))
		return -1;
	plan->limit = scenario->pressure.limit ?:
			      (uint64_t)((double)plan->footprint / scenario->pressure.overcommit);
	return 0;
}

int plan_make(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
	      struct error *err)
{
	if (plan_workload(plan, scenario, err))
		return -1;
	plan->facts = facts;
	if (plan_guest_memory(plan, err) || plan_places(plan, err) || fit_limit_to_nodes(plan, err))
		return -1;
	plan_pressure(plan);
	plan_timeouts(plan);
	return plan_aging(plan, err) ?: plan_swap(plan, err);
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->phase_count; i++) {
		strv_free(&plan->phases[i].argv);
		strv_free(&plan->phases[i].warm_up);
	}
	free(plan->phases);
	free(plan->places);
	strv_free(&plan->memcached);
	strv_free(&plan->warnings);
	*plan = (struct plan){};
}
