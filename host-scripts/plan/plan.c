// SPDX-License-Identifier: MIT
#include "plan/plan.h"

#include <inttypes.h>

#include "common/text.h"
#include "common/units.h"
#include "plan/expect.h"
#include "plan/memcached.h"
#include "plan/micro.h"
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
	uint64_t ample = ROUND_UP(plan->guest_demand + plan->guest_demand / 25 + GUEST_AMPLE_OWN +
					  scenario->guest.vcpus * GUEST_PER_VCPU,
				  64 * MIB);

	plan->guest_memory =
		ROUND_UP(scenario->guest.memory ?: ample, plan->facts->arch->guest.memory_step);
	if (plan->guest_memory >= plan->guest_demand + GUEST_LEAST_OWN)
		return 0;
	error_usage(err, "%s cannot hold the %s that the phases store, and the guest's own %s",
		    format_size(plan->guest_memory).s, format_size(plan->guest_demand).s,
		    format_size(GUEST_LEAST_OWN).s);
	error_fix(err, "try --set guest.memory=%" PRIu64 "M, or store less", ample / MIB);
	return scenario_blame(scenario, "guest.memory", err);
}

/* A full node presses the guests on it, whatever was asked for. The smallest sets the limit. */
static int fit_limit_to_nodes(struct plan *plan, struct error *err)
{
	const struct place *least = plan->places;
	uint64_t wanted = pressure_is_asked(plan->scenario) ? MIN(plan->limit, plan->footprint) :
							      plan->guest_demand,
		 share;

	for (size_t i = 0; i < plan->scenario->guest.count; i++)
		if (place_room(&plan->places[i]) < place_room(least))
			least = &plan->places[i];
	share = place_room(least);
	if (!pressure_is_by_node(plan->scenario)) {
		if (share < wanted)
			strv_addf(&plan->warnings,
				  "node %u has room for only %s a guest, so it will run out%s",
				  least->node->id, format_size(share).s,
				  plan->limit ? " before the limit is reached" : "");
		return 0;
	}
	plan->limit = MIN(plan->limit, share);
	if ((double)share >= LEAST_SHARE_OF_LIMIT * (double)wanted)
		return 0;
	error_set(err, STATUS_SKIP, "node %u has room for %s a guest, and the scenario needs %s",
		  least->node->id, format_size(share).s, format_size(wanted).s);
	return error_fix(err, "scale it to this machine with --fit");
}

/* The host's own phases are bound to no node. */
static int check_host_room(const struct plan *plan, struct error *err)
{
	bool limited = plan->limit && !plan->scenario->guest.count;
	double room = 0;

	for (size_t i = 0; i < plan->facts->node_count; i++)
		room += (double)plan->facts->nodes[i].room;
	if ((double)(limited ? MIN(plan->host_demand, plan->limit) : plan->host_demand) <= room)
		return 0;
	error_set(err, STATUS_SKIP, "the host has room for %s, and its phases need %s",
		  format_size((uint64_t)room).s, format_size(plan->host_demand).s);
	return error_fix(err, "scale it to this machine with --fit");
}

static int plan_guests(struct plan *plan, struct error *err)
{
	return plan_guest_memory(plan, err) || plan_places(plan, err) ?
		       -1 :
		       fit_limit_to_nodes(plan, err);
}

static int do_without_guests(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	const char *key = pressure_is_by_node(scenario)		 ? "pressure.by" :
			  !streq(scenario->aging.driver, "none") ? "aging.driver" :
			  scenario->probe.mmu_lock		 ? "probe.mmu_lock" :
								   NULL;
	json_t *unused;

	if (key) {
		error_usage(err, "this needs a guest, and every phase is on the host");
		return scenario_blame(scenario, key, err);
	}
	json_object_foreach(scenario->values, key, unused)
		if (skip_prefix(key, "guest."))
			strv_addf(&plan->warnings, "%s does nothing, as every phase is on the host",
				  key);
	return 0;
}

static void plan_pressure(struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	uint64_t page = plan->facts->page_size;
	bool proves = false;

	if (plan->limit || pressure_is_asked(scenario))
		plan->limit = MAX(plan->limit / page, 1) * page;
	for_each_phase(phase, plan) {
		proves |= phase_proves(plan, phase);
		if (phase->pressed)
			phase->swap_ins_per_hit = expect_swap_ins_per_hit(phase, plan->limit, page);
	}
	if (!proves)
		strv_add(&plan->warnings,
			 "no phase reads anything back, so the run will be invalid");
	if (pressure_is_asked(scenario) && plan->limit >= plan->footprint)
		strv_add(
			&plan->warnings,
			"the guest may keep its whole workload resident, so the run will be invalid");
	if (!pressure_is_asked(scenario) &&
	    json_object_get(scenario->values, "pressure.overcommit"))
		strv_add(&plan->warnings,
			 "pressure.overcommit does nothing with pressure.by = none");
	if (*scenario->memcached_args && !plan->memcached.count)
		strv_add(&plan->warnings, "memcached.args does nothing without a load");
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
	uint64_t others = MAX(scenario->guest.count, 1) - 1;
	uint64_t boot = emulated ? 90 + 10 * for_size + 60 * others : 30 + for_size + others;

	plan->boot_timeout = scenario->guest.timeout ?: boot;
	plan->stall_timeout = scenario->guest.timeout ?: 60;
}

int plan_workload(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
		  struct error *err)
{
	bool loads = scenario_needs(scenario, false) & HAS_LOAD;

	*plan = (struct plan){ scenario, facts, .limit = scenario->pressure.limit };
	if (plan_phases(plan, err) || (loads && plan_memcached(plan, err)) ||
	    plan_micro_sizes(plan, err))
		return -1;
	if (!plan->limit && pressure_is_asked(scenario))
		plan->limit = (uint64_t)((double)plan->footprint / scenario->pressure.overcommit);
	return 0;
}

int plan_make(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
	      struct error *err)
{
	if (plan_workload(plan, scenario, facts, err) ||
	    (scenario->guest.count ? plan_guests : do_without_guests)(plan, err) ||
	    check_host_room(plan, err))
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
