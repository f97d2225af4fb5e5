/* SPDX-License-Identifier: MIT */
/* SIGINT, SIGTERM and SIGHUP become an error, so that a run winds down as after any other. */
#ifndef SUPPORT_INTERRUPT_H
#define SUPPORT_INTERRUPT_H

#include "common/error.h"

void interrupt_catch(void);
/* Fails with STATUS_INTERRUPTED, once for each signal: a second one cuts the winding down short. */
int interrupt_check(struct error *err);
/* The first signal that came, or 0. */
int interrupt_signal(void);

#endif
