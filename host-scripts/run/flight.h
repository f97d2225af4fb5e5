/* SPDX-License-Identifier: MIT */
/* One workload, in every guest or on the host: started together, followed to its end, and stopped
 * if the run must. */
#ifndef RUN_FLIGHT_H
#define RUN_FLIGHT_H

#include "run/state.h"

/* A guest's part. The reports are NULL until they come. */
struct leg {
	json_t *start, *totals, *server, *exit;
	struct sample before, after; /* the guest's own counters, round its own requests */
	bool ended;
	uint64_t gained, last_gain; /* how far it has got, and when it last got further */
	uint64_t released_at;	    /* as last_gain, by its machine's clock */
	double done;		    /* of a micro-workload, as it says */
};

struct flight;

/* Something to do while the requests go on. A step must not wait, nor watch the guests. */
struct errand {
	int (*step)(struct errand *errand, struct flight *flight, struct error *err);
};

struct flight {
	struct run *run;
	const char *step; /* in the series */
	const struct phase *phase;
	struct errand *errand; /* may be NULL */

	struct leg *legs;
	bool released, recalled, ended;

	struct sample before, after; /* as run.last_sample, from the first request to the last */
};

#define for_each_member(it, flight)                                                 \
	for_each_between(it, (flight)->run,                                         \
			 (flight)->phase->on_host ? (flight)->run->guest_count : 0, \
			 (flight)->phase->on_host ? (flight)->run->machine_count :  \
						    (flight)->run->guest_count)

/* Once @flight is released, it has figures even if this fails. They are then rises, in after. */
int flight_fly(struct flight *flight, struct error *err);
/* Has the loads stop early. */
void flight_recall(struct flight *flight);
/* The first guest's requests, as last reported. */
uint64_t flight_answered(const struct flight *flight);
void flight_free(struct flight *flight);

static inline bool leg_is_complete(const struct flight *flight, const struct leg *leg)
{
	return json_get_bool(leg->totals, "complete") && (leg->server || !flight->phase->is_load);
}

#endif
