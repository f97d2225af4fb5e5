/* SPDX-License-Identifier: MIT */
/* The phases that kvmpress-micro runs: its own workloads, and the user's programs. */
#ifndef PLAN_MICRO_H
#define PLAN_MICRO_H

#include "plan/plan.h"

/* @words are those of micro or exec. */
int plan_micro_phase(struct plan *plan, struct phase *phase, const struct scenario_phase *written,
		     const struct strv *words, struct error *err);

/* After memcached's. Gives the demands, and the footprint of the whole. */
int plan_micro_sizes(struct plan *plan, struct error *err);

/* Where an image has the program of @phase, which is @program here. */
char *phase_program_path(const struct scenario_phase *phase, const char *program);

#endif
