// SPDX-License-Identifier: MIT
#include "plan/plan.h"

#include <inttypes.h>

#include "common/text.h"
#include "common/units.h"
#include "plan/expect.h"
#include "plan/memcached.h"
#include "plan/phases.h"
#include "plan/swap.h"

/* What a guest needs for its kernel and image: with less it cannot work, and with more it does. */
#define GUEST_LEAST_OWN (96 * MIB)
#define GUEST_AMPLE_OWN (192 * MIB)
#define GUEST_PER_VCPU (8 * MIB)

static int plan_guest_memory(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	/* struct page and page tables take about 2%. */
	uint64_t ample = ROUND_UP(plan->footprint + plan->footprint / 25 + GUEST_AMPLE_OWN +
					  scenario->guest.vcpus * GUEST_PER_VCPU,
				  64 * MIB);

	plan->guest_memory = scenario->guest.memory ? ROUND_UP(scenario->guest.memory, MIB) : ample;
	if (plan->guest_memory >= plan->footprint + GUEST_LEAST_OWN)
		return 0;
	error_usage(err, "%s cannot hold the %s that the phases store, and the guest's own %s",
		    format_size(plan->guest_memory).s, format_size(plan->footprint).s,
		    format_size(GUEST_LEAST_OWN).s);
	error_fix(err, "try --set guest.memory=%" PRIu64 "M, or store less", ample / MIB);
	return scenario_blame(scenario, "guest.memory", err);
}

static void plan_pressure(struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	uint64_t page = plan->facts->page_size;
	uint64_t limit =
		scenario->pressure.limit ?:
			(uint64_t)((double)plan->footprint / scenario->pressure.overcommit);
	bool measured = false;

	plan->limit = MAX(limit / page, 1) * page;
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

static int plan_node(struct plan *plan, struct error *err)
{
	const struct facts *facts = plan->facts;
	uint64_t wanted = plan->scenario->guest.node;
	auto_text struct text usable = {};

	for (const struct node *node = facts->nodes; node < facts->nodes + facts->node_count;
	     node++) {
		if (!node->cpu_count || !node->memory)
			continue;
		text_addf(&usable, " %u", node->id);
		if (!plan->node && (wanted == ANY_NODE || wanted == node->id))
			plan->node = node;
	}
	if (!usable.length)
		return error_set(err, STATUS_SKIP,
				 "no NUMA node has both CPUs and memory that we may use");
	if (!plan->node) {
		error_usage(err, "this host has no node %" PRIu64 " with CPUs and memory; it has%s",
			    wanted, usable.data);
		return scenario_blame(plan->scenario, "guest.nodes", err);
	}
	if (plan->scenario->guest.vcpus > plan->node->cpu_count)
		strv_addf(&plan->warnings, "%" PRIu64 " vCPUs will share the %u CPUs of node %u",
			  plan->scenario->guest.vcpus, plan->node->cpu_count, plan->node->id);
	if (MIN(plan->limit, plan->footprint) > plan->node->memory)
		strv_addf(&plan->warnings,
			  "node %u has only %s, so it will run out before the limit is reached",
			  plan->node->id, format_size(plan->node->memory).s);
	return 0;
}

static void plan_timeouts(struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	bool emulated = plan->facts->runs_on == RUNS_ON_EMULATOR;
	uint64_t for_size = plan->guest_memory / GIB + scenario->guest.vcpus - 1;

	plan->boot_timeout = scenario->guest.timeout ?:
				     emulated	     ? 90 + 10 * for_size :
						       30 + for_size;
	plan->stall_timeout = scenario->guest.timeout ?: 60;
}

int plan_make(struct plan *plan, const struct scenario *scenario, const struct facts *facts,
	      struct error *err)
{
	*plan = (struct plan){ .scenario = scenario, .facts = facts };
	if (plan_phases(plan, err) || plan_memcached(plan, err) || plan_guest_memory(plan, err))
		return -1;
	plan_pressure(plan);
	plan_timeouts(plan);
	return plan_node(plan, err) ?: plan_swap(plan, err);
}

void plan_free(struct plan *plan)
{
	for (size_t i = 0; i < plan->phase_count; i++)
		strv_free(&plan->phases[i].argv);
	free(plan->phases);
	strv_free(&plan->memcached);
	strv_free(&plan->warnings);
	*plan = (struct plan){};
}
