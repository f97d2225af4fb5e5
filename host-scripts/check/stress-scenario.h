/* SPDX-License-Identifier: MIT */
/* The host, the guest and the loads of kvmpress stress. */
#ifndef CHECK_STRESS_SCENARIO_H
#define CHECK_STRESS_SCENARIO_H

#include "launch/spec.h"

/* These are operations of its task. */
const char *stress_scenario(const struct run_spec *spec);
int stress_scenario_fit(struct scenario *scenario, const struct facts *facts, struct error *err);

#endif
