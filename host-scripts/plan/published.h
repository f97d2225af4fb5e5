/* SPDX-License-Identifier: MIT */
/* The published POWER9 experiment, for scenario.published. docs/power9.md has the source. */
#ifndef PLAN_PUBLISHED_H
#define PLAN_PUBLISHED_H

#include "plan/plan.h"

static inline bool scenario_is_published(const struct scenario *scenario)
{
	return !streq(scenario->published, "none");
}

void published_facts(struct facts *facts);
/* Why @facts cannot stand in for the published host's, or NULL if they can. */
char *published_mismatch(const struct facts *facts);
/* Adds a line for each difference. @host is a result's; @qemu is a version, or NULL. */
void published_differences(struct strv *lines, const struct plan *plan, const json_t *host,
			   const char *qemu);

#endif
