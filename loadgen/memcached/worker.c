// SPDX-License-Identifier: MIT
/* Does a worker's periodic work: ends each second, and checks for time-outs. */
#include "loadgen/memcached/worker.h"

#include "loadgen/memcached/output/client-log.h"

void worker_end_second(struct worker *worker, uint64_t next)
{
	for (size_t i = 0; worker->options->client_stats && i < worker->options->clients; i++) {
		stats_merge(&worker->stats, worker->clients[i].stats);
		client_log_end_second(worker->clients[i].log, worker->second);
	}
	collector_add(&worker->team->collector, worker->index, &worker->stats, next);
	stats_clear(&worker->stats);
	if (next != THREAD_ENDED) {
		worker->second = next;
		worker->second_end = worker->team->start + (next + 1) * NS_PER_SEC;
	}
}

int worker_check_clients(struct worker *worker, struct error *err)
{
	uint64_t timeout = worker->options->request_timeout * NS_PER_SEC;

	worker->next_check = worker->now + TICK_NS;
	for (size_t i = 0; i < worker->options->clients; i++) {
		const struct client *client = &worker->clients[i];

		if (client->in_flight && worker->now > client->last_heard + timeout)
			return socket_timed_out(worker->options, err);
	}
	return 0;
}

uint64_t worker_time_to_next_request(const struct worker *worker)
{
	uint64_t now = clock_ns(), until = now + TICK_NS;

	for (size_t i = 0; i < worker->options->clients; i++) {
		const struct client *client = &worker->clients[i];

		if (client_below_limits(client) && !wire_unsent(client))
			until = MIN(until, MIN(client->due, worker->team->deadline));
	}
	return until > now ? until - now : 0;
}
