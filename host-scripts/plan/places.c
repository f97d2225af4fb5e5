// SPDX-License-Identifier: MIT
/* Spreads the guests over the nodes, and their vCPUs over the CPUs. */
#include "plan/places.h"

#include <inttypes.h>

#include "common/text.h"

/*
 * @node if it has CPUs, or else the nearest node that has, or NULL. If there is a @left, only the
 * CPUs count that it has for each node.
 */
static const struct node *nearest_with_cpus(const struct facts *facts, const struct node *node,
					    const struct idset *left)
{
	const struct node *nearest = NULL;

	for (size_t i = 0; i < facts->node_count && nearest != node; i++)
		if (idset_count(left ? &left[i] : &facts->nodes[i].cpus) &&
		    (!nearest || &facts->nodes[i] == node ||
		     node->distances[i] < node->distances[nearest - facts->nodes]))
			nearest = &facts->nodes[i];
	return nearest;
}

const struct node *places_cpu_node(const struct facts *facts, const struct node *node)
{
	return idset_count(&node->cpus) ? node : nearest_with_cpus(facts, node, NULL);
}

int places_choose_nodes(const struct node *chosen[MAX_NODES], const struct scenario *scenario,
			const struct facts *facts, struct error *err)
{
	const struct idset *wanted = &scenario->guest.nodes;
	struct idset usable = {}, whole = {};
	auto_free char *list = NULL;
	int count = 0;

	for (size_t i = 0; i < facts->node_count; i++) {
		const struct node *node = &facts->nodes[i];

		if (node->memory && places_cpu_node(facts, node))
			idset_add(&usable, node->id);
		if (node->memory && idset_count(&node->cpus))
			idset_add(&whole, node->id);
	}
	if (!idset_count(&usable))
		return error_set(err, STATUS_SKIP, "no NUMA node has memory that we may use");
	/* A node of memory alone may be a GPU's, or slow, so it is not taken unasked. */
	if (!idset_count(wanted))
		wanted = idset_count(&whole) ? &whole : &usable;
	list = idset_format(&usable);
	for_each_id(id, wanted) {
		if (idset_has(&usable, id))
			continue;
		error_usage(err, "this host has no node %u with memory that we may use; it has %s",
			    id, list);
		return FAILING(scenario_blame(scenario, "guest.nodes", err));
	}
	for (size_t i = 0; i < facts->node_count; i++)
		if (idset_has(wanted, facts->nodes[i].id))
			chosen[count++] = &facts->nodes[i];
	return count;
}

/* The highest go first, since CPU 0 does the most of the host's own work. */
static void take_cpus(struct idset *taken, struct idset *free_cpus, uint64_t count)
{
	for (unsigned int cpu = MAX_IDS; count && cpu--;) {
		if (!idset_has(free_cpus, cpu))
			continue;
		idset_remove(free_cpus, cpu);
		idset_add(taken, cpu);
		count--;
	}
}

/* @left has, for each node, the CPUs that no vCPU took. */
static int place_other_threads(struct plan *plan, struct place *place, const struct idset *left,
			       struct error *err)
{
	const struct facts *facts = plan->facts;
	const struct node *own = places_cpu_node(facts, place->node);
	const struct node *best = nearest_with_cpus(facts, own, left);

	if (!best) {
		error_usage(err, "the vCPUs take every CPU, and QEMU's other threads need one");
		return error_fix(err, "lower guest.vcpus, or --set guest.pin=node");
	}
	place->cpus = left[best - facts->nodes];
	if (best != own)
		plan_warn(
			plan,
			"vCPUs take all of node %u, so QEMU's other threads for guest %td run on node %u",
			own->id, place - plan->places, best->id);
	return 0;
}

static int pin_vcpus(struct plan *plan, struct error *err)
{
	const struct facts *facts = plan->facts;
	auto_free struct idset *left = xcalloc(facts->node_count, sizeof(*left));
	uint64_t guests = plan->scenario->guest.count, vcpus = plan->scenario->guest.vcpus;

	for (size_t i = 0; i < facts->node_count; i++)
		left[i] = facts->nodes[i].cpus;
	for (struct place *place = plan->places; place < plan->places + guests; place++) {
		const struct node *node = places_cpu_node(facts, place->node);

		take_cpus(&place->vcpus, &left[node - facts->nodes], vcpus);
		if (idset_count(&place->vcpus) == vcpus)
			continue;
		error_usage(
			err,
			"node %u has %u CPUs that we may use, too few for one to each vCPU on it",
			node->id, idset_count(&node->cpus));
		return error_fix(err, "lower guest.vcpus or guest.count, or --set guest.pin=node");
	}
	for (size_t i = 0; i < guests; i++)
		if (place_other_threads(plan, &plan->places[i], left, err))
			return -1;
	return 0;
}

static void warn_of_sharing(struct plan *plan, const struct node *node)
{
	unsigned int cpus = idset_count(&node->cpus);
	uint64_t vcpus = 0;

	for (size_t i = 0; i < plan->scenario->guest.count; i++)
		if (places_cpu_node(plan->facts, plan->places[i].node) == node)
			vcpus += plan->scenario->guest.vcpus;
	if (vcpus > cpus)
		plan_warn(plan, "%" PRIu64 " vCPUs will share the %u CPU%s of node %u", vcpus, cpus,
			  plural(cpus), node->id);
}

static void avoid_first_cpu(struct plan *plan, struct place *place)
{
	const struct facts *facts = plan->facts;
	unsigned int all = 0;

	for (size_t i = 0; i < facts->node_count; i++)
		all += idset_count(&facts->nodes[i].cpus);
	if (facts->runs_on != RUNS_ON_EMULATOR || !facts->arch->lab.first_cpu_unsafe || all == 1)
		return;
	if (!place_is_pinned(place) && idset_count(&place->cpus) > 1)
		idset_remove(&place->cpus, 0);
	if (idset_has(place_is_pinned(place) ? &place->vcpus : &place->cpus, 0))
		plan_warn(
			plan,
			"guest %td runs on CPU 0, where a fault of the emulator can crash it or the lab; raise lab.cpus",
			place - plan->places);
}

int plan_places(struct plan *plan, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	const struct node *nodes[MAX_NODES];
	int count = places_choose_nodes(nodes, scenario, plan->facts, err);
	size_t guests = scenario->guest.count;

	if (count <= 0)
		return -1;
	if (idset_count(&scenario->guest.nodes) > guests)
		plan_warn(
			plan,
			"guest.nodes names more nodes than there are guests, and a guest takes only one");
	plan->places = xcalloc(guests, sizeof(*plan->places));
	for (size_t i = 0; i < guests; i++) {
		struct place *place = &plan->places[i];

		place->node = nodes[i % count];
		place->neighbours = guests / count + (i % count < guests % count);
		place->cpus = places_cpu_node(plan->facts, place->node)->cpus;
	}
	if (streq(scenario->guest.pin, "vcpu") && pin_vcpus(plan, err))
		return scenario_blame(scenario, "guest.pin", err);
	for (size_t i = 0; i < guests; i++)
		avoid_first_cpu(plan, &plan->places[i]);
	for (size_t i = 0; !place_is_pinned(plan->places) && i < plan->facts->node_count; i++)
		warn_of_sharing(plan, &plan->facts->nodes[i]);
	return 0;
}
