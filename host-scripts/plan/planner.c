// SPDX-License-Identifier: MIT
/* Plans the size of the guests, their limit, the aging, the time-outs and the swap. */
#include "plan/planner.h"

#include <inttypes.h>

#include "common/units.h"
#include "driver/drivers.h"
#include "plan/emulator.h"
#include "plan/places.h"
#include "plan/swap-plan.h"
#include "probe/probes.h"

/* What a guest needs for its kernel and image: with less it cannot work, and with more it does. */
#define GUEST_LEAST_OWN (96 * MIB)
#define GUEST_AMPLE_OWN (192 * MIB)
#define GUEST_PER_VCPU (8 * MIB)

/* A node may fall this far short of the limit before the run is another experiment. */
#define LEAST_SHARE_OF_LIMIT 0.75
/* What a node must keep for a real host's services and sessions. An emulated lab has none. */
#define NODE_LEAST_LEFT (256 * MIB)
#define EMULATED_NODE_LEAST_LEFT (16 * MIB)
#define AGING_SHARE 32 /* a pass of memory.reclaim asks for this part of the footprint */

static int plan_bare_memory(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	for_each_entry(key, STRINGS("guest.kernel", "guest.disk", "guest.qemu_args", "host.qemu"))
		if (scenario_sets(scenario, key))
			plan_warn(plan, "%s does nothing for a bare guest", key);
	plan->guest_memory = bare_guest_memory(scenario);
	if (!scenario->guest.memory && workplan_only_replays(&plan->work))
		plan->guest_memory = ROUND_UP(plan->work.guest_demand, 2 * MIB);
	if (plan->work.guest_demand > plan->guest_memory) {
		error_usage(err, "the phases need %s; set it to that",
			    format_size(plan->work.guest_demand).s);
		return scenario_blame(scenario, "guest.memory", err);
	}
	if (plan->guest_memory <= MAX_BARE_MEMORY &&
	    plan->guest_memory >= scenario->guest.vcpus * plan->facts->page_size)
		return 0;
	error_usage(err, "a bare guest needs a page for each vCPU, and can have at most %s",
		    format_size(MAX_BARE_MEMORY).s);
	return scenario_blame(scenario, "guest.memory", err);
}

static int plan_guest_memory(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	/* struct page and page tables take about 2%. */
	uint64_t ample = ROUND_UP(plan->work.guest_demand + plan->work.guest_demand / 25 +
					  GUEST_AMPLE_OWN + scenario->guest.vcpus * GUEST_PER_VCPU,
				  64 * MIB);

	if (scenario_is_bare(scenario))
		return plan_bare_memory(plan, err);
	plan->guest_memory =
		ROUND_UP(scenario->guest.memory ?: ample, plan->facts->arch->guest.memory_step);
	if (plan->guest_memory >= plan->work.guest_demand + GUEST_LEAST_OWN)
		return 0;
	error_usage(err, "%s cannot hold the %s that the phases store, and the guest's own %s",
		    format_size(plan->guest_memory).s, format_size(plan->work.guest_demand).s,
		    format_size(GUEST_LEAST_OWN).s);
	error_fix(err, "try --set guest.memory=%" PRIu64 "M, or store less", ample / MIB);
	return scenario_blame(scenario, "guest.memory", err);
}

/* The node with the fewest guests is left with the least. */
static int check_node_floor(const struct plan *plan, uint64_t limit, const char *key,
			    struct error *err)
{
	const struct place *place = plan->places;
	uint64_t floor = EMULATED_NODE_LEAST_LEFT, left;

	for (size_t i = 0; i < plan->scenario->guest.count; i++)
		if (plan->places[i].neighbours < place->neighbours)
			place = &plan->places[i];
	left = limit * place->neighbours;
	if (plan->facts->runs_on != RUNS_ON_EMULATOR)
		floor = NODE_LEAST_LEFT + idset_count(&place->node->cpus) * cpu_stock(plan->facts);
	if (left >= floor)
		return 0;
	error_usage(err, "it would leave all of node %u only %s, and the host itself needs %s",
		    place->node->id, format_size(left).s, format_size(floor).s);
	error_fix(err, "--set pressure.by=cgroup, or take a larger scenario such as memcached");
	return scenario_blame(plan->scenario, key, err);
}

/* An emulated lab has locked its own programs, and a bare guest its process. */
static int check_own_limits(const struct plan *plan, struct error *err)
{
	list_for_each(phase, &plan->work.phases) {
		auto_free char *key = xasprintf("phase.%s.pressure", phase->name);

		if (phase->limit && streq(phase->pressure, "node") &&
		    plan->facts->runs_on != RUNS_ON_EMULATOR &&
		    check_node_floor(plan, phase->limit,
				     phase->written->pressure ? key : "pressure.by", err))
			return -1;
	}
	return 0;
}

/* A full node puts its guests under pressure, whatever was asked for. The smallest decides. */
static int fit_limit_to_nodes(struct plan *plan, struct error *err)
{
	const struct place *least = plan->places;
	uint64_t wanted = plan->work.guest_demand, share;

	if (pressure_is_asked(plan->scenario))
		wanted = MIN(plan->work.limit, plan->work.footprint);
	for (size_t i = 0; i < plan->scenario->guest.count; i++)
		if (place_available(&plan->places[i]) < place_available(least))
			least = &plan->places[i];
	share = place_available(least);
	if (!pressure_is_by_node(plan->scenario)) {
		if (share < wanted)
			plan_warn(plan,
				  "node %u has only %s free for each guest, so it will run out%s",
				  least->node->id, format_size(share).s,
				  plan->work.limit ? " before the limit is reached" : "");
		return 0;
	}
	plan->work.limit = MIN(plan->work.limit, share);
	if ((double)share >= LEAST_SHARE_OF_LIMIT * (double)wanted)
		return workplan_only_replays(&plan->work) ?
			       0 :
			       check_node_floor(plan, plan->work.limit, "pressure.by", err);
	error_set(err, STATUS_SKIP, "node %u has %s free for each guest, and the scenario needs %s",
		  least->node->id, format_size(share).s, format_size(wanted).s);
	return error_fix(err, "scale it to this machine with --fit");
}

/* The host's own phases are bound to no node. */
static int check_host_memory(const struct plan *plan, struct error *err)
{
	uint64_t limit = plan->scenario->guest.count ? 0 : plan->work.limit;
	double available = 0;

	for (size_t i = 0; i < plan->facts->node_count; i++)
		available += (double)plan->facts->nodes[i].available;
	if ((double)MIN(plan->work.host_demand, limit ?: UINT64_MAX) <= available)
		return 0;
	error_set(err, STATUS_SKIP, "the host has %s free, and its phases need %s",
		  format_size((uint64_t)available).s, format_size(plan->work.host_demand).s);
	return error_fix(err, "scale it to this machine with --fit");
}

static int plan_backing(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	enum backing backing = scenario_backing(scenario);

	if (backing == BACKING_FILE)
		plan->work.scratch_size += scenario->guest.count * plan->guest_memory / 8 * 9;
	if (backing == BACKING_HUGETLB && (pressure_is_asked(scenario) || driver_of(scenario))) {
		error_usage(err, "the host neither ages nor evicts hugetlb pages");
		error_fix(
			err,
			"use them only as a control, with pressure.by = none and no aging.driver");
	} else if (backing && scenario_gives_own_memory(scenario)) {
		error_usage(
			err,
			"guest.qemu_args gives the guest memory of its own; keep one of the two");
	} else {
		return 0;
	}
	return scenario_blame(scenario, "guest.backing", err);
}

static int refuse_without_guests(const struct scenario *scenario, const char *key,
				 struct error *err)
{
	error_usage(err, "this needs a guest, and every phase is on the host");
	return scenario_blame(scenario, key, err);
}

static int plan_guests(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	if (scenario->guest.count) {
		if (plan_guest_memory(plan, err) || plan_backing(plan, err) ||
		    plan_places(plan, err))
			return -1;
		return fit_limit_to_nodes(plan, err) ?: check_own_limits(plan, err);
	}
	if (pressure_is_by_node(scenario) || scenario_presses_by(scenario, "shared"))
		return refuse_without_guests(scenario, "pressure.by", err);
	if (driver_of(scenario))
		return refuse_without_guests(scenario, driver_key.name, err);
	list_for_each(setting, &scenario->settings)
		if (skip_prefix(setting->key, "guest."))
			plan_warn(plan, "%s does nothing, as every phase is on the host",
				  setting->key);
	return 0;
}

static int choose_watched_phases(struct plan *plan, const struct probe_ops *probe,
				 struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	const char *value = scenario_value(scenario, probe->key.name);
	auto_strv struct strv names = {};

	list_for_each(phase, &plan->work.phases)
		phase->disturbed |= probe_watches(probe, scenario, phase->name);
	if (truth_of(value) > 0 && plan->work.undisturbed)
		plan_warn(plan, "%s adds to every cost, so none is judged; give it a phase's name",
			  probe->key.name);
	strv_split_list(&names, truth_of(value) < 0 ? value : "");
	strv_for_each(name, &names) {
		if (list_find(&plan->work.phases, name))
			continue;
		error_usage(err, "there is no phase \"%.60s\" (try y or n, or the names of phases)",
			    name);
		return scenario_blame(scenario, probe->key.name, err);
	}
	return 0;
}

static int check_probes(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;

	for_each_entry(probe, probe_table) {
		if (probe->by_phase && choose_watched_phases(plan, probe, err))
			return -1;
		if (!probe->most_guests || !probe_is_wanted(probe, scenario))
			continue;
		if (!scenario->guest.count)
			return refuse_without_guests(scenario, probe->key.name, err);
		if (scenario->guest.count > probe->most_guests) {
			error_usage(err, "it can watch at most %u guests; lower guest.count",
				    probe->most_guests);
			return scenario_blame(scenario, probe->key.name, err);
		}
	}
	return 0;
}

static void plan_pressure(struct plan *plan)
{
	struct workplan *work = &plan->work;
	bool asked = pressure_is_asked(work->scenario), proves = false;
	uint64_t page = work->facts->page_size;

	if (work->limit || asked)
		work->limit = MAX(work->limit / page, 1) * page;
	list_for_each(other, &work->others)
		other->limit -= other->limit % page;
	list_for_each(phase, &work->phases)
		proves |= phase_proves(work, phase);
	if (!proves)
		plan_warn(plan, "no phase reads anything back, so the run will be invalid");
	if (asked && work->limit >= work->footprint)
		plan_warn(
			plan,
			"the guest may keep its whole workload resident, so the run will be invalid");
	if (!asked && scenario_sets(work->scenario, "pressure.overcommit"))
		plan_warn(plan, "pressure.overcommit does nothing with pressure.by = none");
}

static void plan_aging(struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const struct aging_driver *driver = driver_of(scenario);

	plan->aging_amount =
		ROUND_UP(scenario->aging.amount ?: plan->work.footprint / AGING_SHARE + 1,
			 plan->facts->page_size);
	if (!driver && scenario_sets(scenario, "aging.interval"))
		plan_warn(plan, "aging.interval does nothing without an aging.driver");
	if (scenario->aging.amount && !(driver && driver->takes_amount))
		plan_warn(plan, "aging.amount is only for aging.driver = memory.reclaim");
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

int plan_make(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
	      struct error *err)
{
	*plan = (struct plan){ scenario, facts };
	if (workloads_plan(&plan->work, scenario, facts, err) || plan_guests(plan, err) ||
	    check_probes(plan, err) || check_host_memory(plan, err))
		return -1;
	plan_pressure(plan);
	plan_timeouts(plan);
	plan_aging(plan);
	emulator_warn(plan);
	return plan_swap(plan, err);
}

void plan_free(struct plan *plan)
{
	workplan_free(&plan->work);
	free(plan->places);
	*plan = (struct plan){};
}
