/* SPDX-License-Identifier: MIT */
/* One phase: its warm-up and its load, then what is recorded of them and how they are judged. */
#ifndef RUN_PHASE_H
#define RUN_PHASE_H

#include "run/flight.h"

/* In both, @errand may be NULL. */
int phase_run(struct run *run, const struct phase *phase, struct errand *errand, struct error *err);
/* Its figures are thrown away, but data that it finds wrong is still wrong. */
int phase_run_unrecorded(struct run *run, const struct phase *phase, struct errand *errand,
			 struct error *err);

#endif
