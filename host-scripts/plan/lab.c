// SPDX-License-Identifier: MIT
#include "plan/lab.h"

#include <inttypes.h>

#include "common/units.h"
#include "plan/swap.h"

/* The lab's kernel, and its image, which is there twice while it is unpacked. */
#define LAB_LEAST_OWN (256 * MIB)
#define LAB_AMPLE_OWN (640 * MIB)

static int size_lab(const struct plan *plan, struct facts *facts, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	uint64_t guest = guest_host_memory(plan->guest_memory);

	facts->nodes[0].memory = ROUND_UP(scenario->lab.memory ?: guest + LAB_AMPLE_OWN, MIB);
	facts->swaps[0].size = scenario->host.swap_size ?: 2 * guest + 256 * MIB;
	if (facts->nodes[0].memory >= guest + LAB_LEAST_OWN)
		return 0;
	error_usage(err, "%s cannot hold a guest of %s and the lab itself",
		    format_size(scenario->lab.memory).s, format_size(plan->guest_memory).s);
	error_fix(err, "give at least %" PRIu64 "M, or leave it out and it is derived",
		  (guest + LAB_LEAST_OWN) / MIB);
	return scenario_blame(scenario, "lab.memory", err);
}

int plan_make_for_lab(struct plan *plan, const struct scenario *scenario, const struct arch *arch,
		      struct facts *facts, struct error *err)
{
	struct node *node = &facts->nodes[0];

	if (scenario->host.swap[0] == '/') {
		error_usage(err, "the lab swaps to a disk of its own, and cannot see %s",
			    scenario->host.swap);
		error_fix(err, "use --native, or --set host.swap=auto");
		return scenario_blame(scenario, "host.swap", err);
	}
	memset(facts, 0, sizeof(*facts));
	facts->arch = arch;
	facts->runs_on = RUNS_ON_EMULATOR;
	facts->page_size = arch->lab_page_size;
	facts->numa = true;
	facts->node_count = facts->swap_count = 1;
	node->cpu_count = scenario->lab.cpus;
	snprintf(node->cpus, sizeof(node->cpus), node->cpu_count > 1 ? "0-%u" : "%u",
		 node->cpu_count - 1);
	snprintf(facts->swaps[0].path, sizeof(facts->swaps[0].path), LAB_SWAP_DEVICE);

	/* The guest's size decides the lab's, so plan on a boundless one first. */
	node->memory = facts->swaps[0].size = UINT64_MAX;
	if (plan_make(plan, scenario, facts, err) || size_lab(plan, facts, err))
		return -1;
	plan_free(plan);
	return plan_make(plan, scenario, facts, err);
}
