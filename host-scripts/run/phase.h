/* SPDX-License-Identifier: MIT */
/* One phase: its warm-up and its jobs, then what is recorded of them and how they are judged. */
#ifndef RUN_PHASE_H
#define RUN_PHASE_H

#include "run/jobs.h"

/* In both, @side_work may be NULL. */
int phase_run(struct run *run, const struct phase *phase, struct side_work *side_work,
	      struct error *err);
/* Its metrics are thrown away, but data that it finds wrong is still wrong. */
int phase_run_unrecorded(struct run *run, const struct phase *phase, struct side_work *side_work,
			 struct error *err);

/* All of the scenario's phases, under its pressure. */
int run_phases(struct run *run, struct error *err);

#endif
