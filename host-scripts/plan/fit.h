/* SPDX-License-Identifier: MIT */
/* Scaling a scenario to a host, while keeping its shape. docs/scenarios.md gives the rules. */
#ifndef PLAN_FIT_H
#define PLAN_FIT_H

#include "plan/plan.h"

/* Each change becomes an override, and a sentence in scenario.fit_changes. */
int scenario_fit(struct scenario *scenario, const struct facts *facts, struct error *err);

#endif
