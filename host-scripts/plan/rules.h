/* SPDX-License-Identifier: MIT */
/* What the workloads, the probes and the drivers add to the keys of a scenario. */
#ifndef PLAN_RULES_H
#define PLAN_RULES_H

#include "scenario/scenario.h"

/* For scenario_parse(). */
const struct scenario_rules *scenario_rules(void);

#endif
