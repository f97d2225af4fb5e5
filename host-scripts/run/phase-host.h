/* SPDX-License-Identifier: MIT */
/* The changes to the host that are for one phase, and not for the whole run. */
#ifndef RUN_PHASE_HOST_H
#define RUN_PHASE_HOST_H

#include "run/run.h"

/* Those that last until another phase needs something else. */
int phase_enter(struct run *run, const struct phase *phase, struct error *err);
/* Those that the caller undoes after the phase. */
int phase_set_host(struct run *run, const struct phase *phase, struct error *err);

#endif
