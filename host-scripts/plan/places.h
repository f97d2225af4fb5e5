/* SPDX-License-Identifier: MIT */
/* Which node and which CPUs each guest gets. */
#ifndef PLAN_PLACES_H
#define PLAN_PLACES_H

#include "plan/plan.h"

int plan_places(struct plan *plan, struct error *err);

/* Gives the nodes that the guests take in turn, and returns their number or -1. */
int places_choose_nodes(const struct node *chosen[MAX_NODES], const struct scenario *scenario,
			const struct facts *facts, struct error *err);
/* The node whose CPUs serve guests with their memory on @node: itself, or the nearest with any. */
const struct node *places_cpu_node(const struct facts *facts, const struct node *node);

/* Each guest's share of what its node can hold. */
static inline uint64_t place_available(const struct place *place)
{
	return place->node->available / place->neighbours;
}

static inline bool place_is_pinned(const struct place *place)
{
	return idset_count(&place->vcpus);
}

#endif
