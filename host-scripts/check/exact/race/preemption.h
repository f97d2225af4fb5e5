/* SPDX-License-Identifier: MIT */
/* A part of the check "races": a whole invalidation in the midst of one of KVM's faults. */
#ifndef CHECK_EXACT_RACE_PREEMPTION_H
#define CHECK_EXACT_RACE_PREEMPTION_H

#include "check/exact/exact.h"

/* It reports its count. Fails with STATUS_SKIP if the host allows no real-time thread. */
int preemptions_run(struct exact *exact, double seconds, struct error *err);

#endif
