/* SPDX-License-Identifier: MIT */
/* Whether a gate can be decided by the runs that are planned. */
#ifndef ANALYSIS_GATE_PLAN_H
#define ANALYSIS_GATE_PLAN_H

#include "campaign/ab.h"

/* These fail with STATUS_USAGE, and only where no outcome of the runs could decide it. */
int gate_check_rounds(uint64_t rounds, struct error *err);
/* @patterns are those of --metric. */
int gate_check_schedule(const struct schedule *schedule, const struct strv *patterns,
			struct error *err);

#endif
