/* SPDX-License-Identifier: MIT */
/* Guests that differ: a key such as load.1 gives one guest a line of its own for a phase. */
#ifndef WORKLOAD_GUEST_LINES_H
#define WORKLOAD_GUEST_LINES_H

#include "workload/workload.h"

/* The phases must have their workloads. */
int guest_lines_check(const struct scenario *scenario, struct error *err);
/* The guest's own, or else the one for all. */
const struct setting *guest_line(const struct scenario *scenario,
				 const struct scenario_phase *phase, long guest);
/* Whether it leaves the guest without a job. Its phase is then planned with no workload. */
bool guest_line_is_idle(const struct scenario_phase *phase, const struct setting *line);
/* Fails if @own cannot run beside @work. Otherwise @work takes on its sizes and warnings. */
int guest_lines_merge(struct workplan *work, const struct workplan *own, struct error *err);

/* The guest's own, or else @work. */
const struct workplan *workplan_of(const struct workplan *work, long guest);
/* What that guest does in @phase, which is one of @work's or a warm-up. NULL if it does nothing. */
const struct phase *phase_of_guest(const struct workplan *work, const struct phase *phase,
				   long guest);

#endif
