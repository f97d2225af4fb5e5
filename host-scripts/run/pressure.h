/* SPDX-License-Identifier: MIT */
/* The memory pressure of a run. */
#ifndef RUN_PRESSURE_H
#define RUN_PRESSURE_H

#include "run/run.h"

/* Returns once the machines are within their limit, if the plan has one. */
int pressure_apply(struct run *run, struct error *err);
/* The same for the pressure that @phase is to run under, in place of any other. */
int pressure_enter(struct run *run, const struct phase *phase, struct error *err);
int pressure_lift(struct run *run, struct error *err);
/* Records how much ballast there is by now. */
void pressure_record_end(struct run *run);
/* Adds to a failure that a kill for memory caused. */
void pressure_explain(struct run *run, struct error *err);

#endif
