// SPDX-License-Identifier: MIT
/* Starts threads together, and times each of them. */
#include "loadgen/micro/team.h"

#include <pthread.h>

#include "common/clock.h"

struct member {
	pthread_t thread;
	pthread_barrier_t *barrier;
	team_body *body;
	void *context;
	size_t index;
	struct lap *lap;
};

static void *run_member(void *argument)
{
	struct member *member = argument;

	pthread_barrier_wait(member->barrier);
	member->lap->start = clock_ns();
	member->lap->ops = member->body(member->context, member->index);
	member->lap->end = clock_ns();
	return NULL;
}

int team_run(size_t threads, team_body *body, void *context, struct lap *laps, struct error *err)
{
	/* Static, as threads may still wait on them when this fails. */
	static pthread_barrier_t barrier;
	static struct member *members;

	members = xrealloc(members, threads * sizeof(*members));
	pthread_barrier_init(&barrier, NULL, threads);
	for (size_t i = 0; i < threads; i++) {
		members[i] = (struct member){ 0, &barrier, body, context, i, &laps[i] };
		errno = pthread_create(&members[i].thread, NULL, run_member, &members[i]);
		if (errno) {
			error_sys(err, "cannot start thread %zu", i + 1);
			return error_fix(err, "lower --threads");
		}
	}
	for (size_t i = 0; i < threads; i++)
		pthread_join(members[i].thread, NULL);
	pthread_barrier_destroy(&barrier);
	return 0;
}

struct lap team_total(const struct lap *laps, size_t threads)
{
	struct lap total = laps[0];

	for (size_t i = 1; i < threads; i++)
		total = (struct lap){ MIN(total.start, laps[i].start), MAX(total.end, laps[i].end),
				      total.ops + laps[i].ops };
	return total;
}
