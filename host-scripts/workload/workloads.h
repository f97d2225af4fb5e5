/* SPDX-License-Identifier: MIT */
/* The table of workloads, and what is asked of all of them together. */
#ifndef WORKLOAD_WORKLOADS_H
#define WORKLOAD_WORKLOADS_H

#include "workload/workload.h"

/* It ends with NULL. */
extern const struct workload *const workloads[];

/* Gives each phase its workload, and the scenario the defaults that depend on those. */
int workloads_assign(struct scenario *scenario, struct error *err);

/* Of @facts, only the CPUs count. Free @work after a failure too. */
int workloads_plan(struct workplan *work, const struct scenario *scenario,
		   const struct facts *facts, struct error *err);
void workplan_free(struct workplan *work);

/* For the phases on the host, or for those in the guests. A NULL @scenario stands for any. */
void workloads_pack(struct contents *contents, const struct scenario *scenario, bool on_host);
void contents_free(struct contents *contents);

#define auto_contents __attribute__((cleanup(contents_free)))

bool workloads_need_files(const struct scenario *scenario, bool on_host);

#endif
