/* SPDX-License-Identifier: MIT */
/* The aging drivers, as a run uses them. */
#ifndef RUN_AGING_H
#define RUN_AGING_H

#include "run/run.h"

/* Starts one of @run's two agers on the guests. This fills in @order's targets. */
int aging_start(struct run *run, struct ager *ager, struct aging_order order, struct error *err);
/* Runs the side ager for @order's rounds, and waits for it. */
int aging_do(struct run *run, struct aging_order order, struct error *err);
/* Stops both. */
void aging_stop(struct run *run);

#endif
