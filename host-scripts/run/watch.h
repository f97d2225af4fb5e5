/* SPDX-License-Identifier: MIT */
/* Every wait of a run goes through here, so that nothing goes unwatched meanwhile. */
#ifndef RUN_WATCH_H
#define RUN_WATCH_H

#include "run/run.h"

/*
 * Waits a moment for an event from any machine, and sets *@from to that machine. It also samples
 * the probes, reads the kernel's log, and checks on the swap, the ballast and the agers.
 */
int watch_machines(struct run *run, struct machine **from, struct event *event, struct error *err);
/* The same, for a step that expects no event. */
int watch_idly(struct run *run, struct error *err);

#endif
