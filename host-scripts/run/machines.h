/* SPDX-License-Identifier: MIT */
/* The machines of a run, all together. */
#ifndef RUN_MACHINES_H
#define RUN_MACHINES_H

#include "run/run.h"

/* Starts them and waits until all are ready. Call machines_stop() whether this fails or not. */
int machines_boot(struct run *run, struct error *err);
/* The same without the wait. */
int machines_start(struct run *run, struct error *err);
/* Warns of any that is no longer where it was put. */
void machines_check_places(struct run *run);
void machines_stop(struct run *run);

#endif
