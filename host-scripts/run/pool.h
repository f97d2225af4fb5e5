/* SPDX-License-Identifier: MIT */
/* What the guests of a phase have had together, and each one's part of it. */
#ifndef RUN_POOL_H
#define RUN_POOL_H

#include "run/jobs.h"
#include "run/pressure-evidence.h"

/* Only for guests that differ or share a limit. A replay measures its own, over the whole phase. */
void pool_record_shares(const struct jobs *jobs);
/* What the job's guest has been through, with those that it competes with. */
struct pressure_seen pool_look_at(const struct jobs *jobs, const struct running_job *running);

#endif
