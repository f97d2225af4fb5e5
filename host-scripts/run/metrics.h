/* SPDX-License-Identifier: MIT */
#ifndef RUN_METRICS_H
#define RUN_METRICS_H

#include "run/verdict.h"

/* Adds a phase's metrics to @result, and the reason for each one that could not be measured. */
void metrics_record(struct result *result, const struct measured *measured);

#endif
