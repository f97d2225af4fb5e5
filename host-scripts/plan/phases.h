/* SPDX-License-Identifier: MIT */
#ifndef PLAN_PHASES_H
#define PLAN_PHASES_H

#include "plan/plan.h"

/* Gives each phase its command line, and follows what the phases store. */
int plan_phases(struct plan *plan, struct error *err);

/* Blames the workload of @phase for @err. Returns -1. */
int phase_blame(const struct plan *plan, const struct phase *phase, struct error *err);

#endif
