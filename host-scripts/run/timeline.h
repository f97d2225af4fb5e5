/* SPDX-License-Identifier: MIT */
/* The time series of a run, series.jsonl: the probes' readings and the jobs' own, each second. */
#ifndef RUN_TIMELINE_H
#define RUN_TIMELINE_H

#include "run/run.h"

/* Takes a sample, which ends the step before, and starts @step. */
void timeline_step(struct run *run, const char *step);
/* Takes over @line, and adds the time to it. */
void timeline_add(struct run *run, const char *step, const char *source, json_t *line);

#endif
