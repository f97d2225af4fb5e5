// SPDX-License-Identifier: MIT
/* Scales the guests to a host, and has each workload scale its own phases. */
#include "plan/fit.h"

#include <inttypes.h>
#include <math.h>

#include "plan/places.h"
#include "scenario/parse.h"

/* What an emulated guest gets through in a minute or two. */
#define EMULATED_GUESTS 2

#define LEAST_MEMORY_PER_GUEST (256 * MIB)

static int change_count(struct scenario *scenario, const char *key, uint64_t old, uint64_t count,
			struct error *err)
{
	auto_free char *value = xasprintf("%" PRIu64, count);

	return count == old ? 0 : scenario_fit_key(scenario, key, value, err);
}

/*
 * Nine tenths of the node, cut to four significant bits. Two kernels leave slightly different
 * amounts free, and must still get the same workload.
 */
static uint64_t steady_available(const struct node *node)
{
	uint64_t available = MIN(node->memory / 10 * 9, node->available);
	int spare_bits = MAX(60 - __builtin_clzll(available | 1), 0);

	return available >> spare_bits << spare_bits;
}

/* Every node is taken to be as small as the smallest of them. */
static int fit_guests(struct fit *fit, const struct facts *facts, struct error *err)
{
	struct scenario *scenario = fit->scenario;
	const struct node *nodes[MAX_NODES];
	int count = places_choose_nodes(nodes, scenario, facts, err);
	uint64_t cpus = UINT64_MAX, available = UINT64_MAX, used, guests, each, vcpus;

	if (count < 0 && !scenario_fit_key(scenario, "guest.nodes", "auto", err))
		count = places_choose_nodes(nodes, scenario, facts, err);
	if (count < 0)
		return -1;
	used = MAX(MIN((uint64_t)count, scenario->guest.count), 1);
	for (size_t i = 0; i < used; i++) {
		cpus = MIN(cpus, idset_count(&places_cpu_node(facts, nodes[i])->cpus));
		available = MIN(available, steady_available(nodes[i]));
	}
	guests = fit->emulated ? EMULATED_GUESTS :
				 used * MAX(MIN(cpus, available / LEAST_MEMORY_PER_GUEST), 1);
	guests = MIN(guests, scenario->guest.count);
	each = MAX(DIV_ROUND_UP(guests, used), 1);
	fit->guest_available = available / each;
	if (streq(scenario->guest.pin, "vcpu") && cpus <= each &&
	    scenario_fit_key(scenario, "guest.pin", "node", err))
		return -1;
	vcpus = MAX((cpus - streq(scenario->guest.pin, "vcpu")) / each, 1);
	vcpus = MIN(vcpus, fit->may_grow ? MAX_VCPUS : scenario->guest.vcpus);
	if (change_count(scenario, "guest.count", scenario->guest.count, guests, err))
		return -1;
	return change_count(scenario, "guest.vcpus", scenario->guest.vcpus, vcpus, err);
}

/* The sizes that the user gave were meant for the workload of @old. */
static int fit_sizes(struct scenario *scenario, const struct workplan *old, struct error *err)
{
	auto_free char *limit = NULL;
	struct workplan work;
	int result;

	if ((scenario->guest.memory && scenario_fit_key(scenario, "guest.memory", "auto", err)) ||
	    (scenario->host.swap_size && scenario_fit_key(scenario, "host.swap_size", "auto", err)))
		return -1;
	if (!scenario->pressure.limit || !pressure_is_asked(scenario))
		return 0;
	/* Slab pages and the hash table come in steps, so the footprint does not scale exactly. */
	result = workloads_plan(&work, scenario, old->facts, err);
	limit = xasprintf("%.0fK", fmax((double)old->limit * (double)work.footprint /
						(double)old->footprint / KIB,
					64));
	workplan_free(&work);
	return result ?: scenario_fit_key(scenario, "pressure.limit", limit, err);
}

static int fit_workload(struct fit fit, const struct workload *workload, const struct facts *facts,
			struct error *err)
{
	struct workplan work;
	int result =
		workloads_plan(&work, fit.scenario, facts, err) ?: workload->fit(&fit, &work, err);

	if (!result && fit.resized)
		result = fit_sizes(fit.scenario, &work, err);
	workplan_free(&work);
	return result;
}

int scenario_fit(struct scenario *scenario, const struct facts *facts, struct error *err)
{
	struct fit fit = {
		.scenario = scenario,
		.emulated = facts->runs_on == RUNS_ON_EMULATOR,
		.may_grow = streq(scenario->fit, "node"),
		.old_vcpus = scenario->guest.vcpus,
	};
	size_t count = 0;

	for (size_t i = 0; i < facts->node_count; i++)
		fit.host_available +=
			MIN(steady_available(&facts->nodes[i]), UINT64_MAX / MAX_NODES);
	/* The lab swaps to a disk of its own. */
	if (fit.emulated && scenario->host.swap[0] == '/' &&
	    scenario_fit_key(scenario, "host.swap", "auto", err))
		return -1;
	if (scenario->guest.count && fit_guests(&fit, facts, err))
		return -1;
	/* A duration from the command line is meant for this very run. */
	if (fit.emulated && !scenario_overrides(scenario, "scenario.duration") &&
	    change_count(scenario, "scenario.duration", scenario->duration,
			 MIN(scenario->duration, EMULATED_SECONDS), err))
		return -1;
	/* Backwards, since the first one scales by a footprint that the others are part of. */
	while (workloads[count])
		count++;
	while (count--)
		if (workloads[count]->fit && fit_workload(fit, workloads[count], facts, err))
			return -1;
	return 0;
}
