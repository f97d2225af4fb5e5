/* SPDX-License-Identifier: MIT */
/* A part of the check "races": one aging pass against one other operation, many times. */
#ifndef CHECK_EXACT_RACE_DUEL_H
#define CHECK_EXACT_RACE_DUEL_H

#include "check/exact/exact.h"

/* It reports its counts. Fails with STATUS_SKIP on a host with one CPU. */
int duels_run(struct exact *exact, double seconds, struct error *err);

#endif
