/* SPDX-License-Identifier: MIT */
/* A scenario's [variant NAME] sections, of which the key scenario.variant chooses one. */
#ifndef PLAN_VARIANTS_H
#define PLAN_VARIANTS_H

#include "plan/scenario.h"

#define MAX_VARIANTS 64

int variant_add(struct scenario *scenario, const char *name, struct error *err);
int variant_add_key(struct scenario *scenario, const char *name, const char *key, const char *value,
		    const char *origin, struct error *err);

/* Gives its keys, or NULL for "", "all" and "none". */
int variant_find(const struct scenario *scenario, const char *name, json_t **keys,
		 struct error *err);

/* The keys of the one that is chosen, or NULL. */
static inline json_t *variant_chosen(const struct scenario *scenario)
{
	return json_object_get(scenario->variants, scenario->variant);
}

/* Adds the names of the variants, if each is yet to be run. */
void variants_list(const struct scenario *scenario, struct strv *names);

/* Fails with STATUS_SKIP if only a lab, or a host booted otherwise than by @cmdline, can run it. */
int variant_check_native(const struct scenario *scenario, const char *cmdline, struct error *err);

#endif
