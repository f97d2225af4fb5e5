/* SPDX-License-Identifier: MIT */
/* Threads that start together, each with its own clock. */
#ifndef MICRO_TEAM_H
#define MICRO_TEAM_H

#include "common/error.h"

struct lap {
	uint64_t start, end;
	uint64_t ops;
};

/* Returns how many operations it did. */
typedef uint64_t team_body(void *context, size_t thread);

/* Fills in a lap for each. After a failure the threads that did start wait for ever, so exit. */
int team_run(size_t threads, team_body *body, void *context, struct lap *laps, struct error *err);

/* From the first start to the last end, with all that was done. */
struct lap team_total(const struct lap *laps, size_t threads);

#endif
