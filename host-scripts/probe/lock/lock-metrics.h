/* SPDX-License-Identifier: MIT */
/* Turns a recording of mmu_lock into a phase's metrics. */
#ifndef PROBE_LOCK_LOCK_METRICS_H
#define PROBE_LOCK_LOCK_METRICS_H

#include "kernelfs/kallsyms.h"
#include "probe/lock/lock-events.h"
#include "result/result.h"

/* @recorder has been stopped, unless @failure says why there is no recording. */
void lock_metrics_record(const struct lock_recorder *recorder, const struct kallsyms *symbols,
			 const char *failure, struct result *result, const char *phase);

#endif
