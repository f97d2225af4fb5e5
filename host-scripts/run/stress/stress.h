/* SPDX-License-Identifier: MIT */
/*
 * kvmpress stress: checks of how the host ages a guest's pages. docs/stress.md gives each method.
 */
#ifndef RUN_STRESS_STRESS_H
#define RUN_STRESS_STRESS_H

#include "run/run.h"

struct stress_task {
	struct task task;
	struct strv names; /* of the checks to run, in their order */
	uint64_t seconds;  /* the least that each racy check takes */
};

/* The guest and the workload, as the text of a scenario. */
extern const char stress_scenario[];

/* @only has names, or lists of them; none means all. Free @stress after a failure too. */
int stress_task_init(struct stress_task *stress, const struct strv *only, const char *duration,
		     struct error *err);
void stress_task_free(struct stress_task *stress);
/* Refuses the keys that the checks set themselves. */
int stress_check_overrides(const struct scenario *scenario, struct error *err);

#endif
