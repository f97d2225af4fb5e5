/* SPDX-License-Identifier: MIT */
/* One load in every guest: started together, followed to its end, and stopped if the run must. */
#ifndef RUN_FLIGHT_H
#define RUN_FLIGHT_H

#include "run/state.h"

/* A guest's part. The reports are NULL until they come. */
struct leg {
	json_t *start, *totals, *server, *exit;
	struct sample before, after; /* the guest's own counters, round its own requests */
	bool ended;
	uint64_t last_gain; /* when a request was last answered */
};

struct flight;

/* Something to do while the requests go on. A step must not wait, nor watch the guests. */
struct errand {
	int (*step)(struct errand *errand, struct flight *flight, struct error *err);
};

struct flight {
	struct run *run;
	const char *step; /* in the series */
	const struct strv *argv;
	uint64_t requests, seconds; /* for each guest; one of them is 0 */

	struct errand *errand; /* may be NULL */
	struct leg *legs;
	bool released, recalled, ended;
	struct sample before, after; /* as run.last_sample, from the first request to the last */
};

/* Once @flight is released, it has figures even if this fails. They are then rises, in after. */
int flight_fly(struct flight *flight, struct error *err);
/* Has the loads stop early. */
void flight_recall(struct flight *flight);
/* The first guest's requests, as last reported. */
uint64_t flight_answered(const struct flight *flight);
void flight_free(struct flight *flight);

static inline bool leg_is_complete(const struct leg *leg)
{
	return json_get_bool(leg->totals, "complete") && leg->server;
}

#endif
