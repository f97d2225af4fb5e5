/* SPDX-License-Identifier: MIT */
/* A client is one connection: when it sends and what it counts, under any engine. */
#ifndef LOAD_CLIENT_H
#define LOAD_CLIENT_H

#include "loadgen/memcached/wire-state.h"
#include "loadgen/memcached/worker-state.h"

struct client {
	struct worker *worker;
	struct stats *stats;	/* the worker's, or the log's */
	struct client_log *log; /* under --client-stats */
	uint64_t index;
	uint64_t issued, in_flight, quota; /* in ops */
	uint64_t window;		   /* --pipeline */
	uint64_t reconnect_at;		   /* drain and reconnect when this many are issued */
	uint64_t due;			   /* when the next op is scheduled; 0 without a rate */
	uint64_t last_heard;
	uint64_t value_seed; /* for --random-data */
	bool finished;
	struct wire wire;
	struct stream stream;
};

void client_init(struct client *client, struct worker *worker, uint64_t index);
/* Called once the run's start is known. */
void client_start(struct client *client);

/* Ends the client's work when its time is up, and tells the worker when all of it is answered. */
void client_update(struct client *client);
void client_schedule(struct client *client);

/* Whether --requests, --pipeline and --reconnect-interval all allow another op. */
static inline bool client_below_limits(const struct client *client)
{
	return client->issued < MIN(client->quota, client->reconnect_at) &&
	       client->in_flight < client->window;
}

static inline bool client_may_issue(const struct client *client)
{
	return client_below_limits(client) && client->due <= client->worker->now;
}

/* Counts an op as sent. Returns its scheduled time, or 0 without a rate. */
static inline uint64_t client_issue(struct client *client)
{
	uint64_t due = client->due;

	if (!client->in_flight++)
		client->last_heard = client->worker->now;
	client->issued++;
	if (due)
		client_schedule(client);
	return due;
}

static inline bool client_drained_to_reconnect(const struct client *client)
{
	return client->issued == client->reconnect_at && !client->in_flight;
}

/* Whether to reconnect now. Returns true only once for each reconnection. */
bool client_take_reconnect(struct client *client);

void client_fill_value(struct client *client, char *value, size_t size, const struct key *key);

void client_check_get(struct client *client, uint64_t id, const char *value, size_t size);

/* Counts one key of a get. @value is NULL for a miss. */
static inline void client_count_get(struct client *client, enum op_kind kind, uint64_t id,
				    const char *value, size_t size)
{
	const struct load_options *options = client->worker->options;

	if (value)
		client->stats->kinds[kind].hits++;
	else
		client->stats->kinds[kind].misses++;
	if (options->verify || options->stored_keys.count)
		client_check_get(client, id, value, size);
}

/* Counts an op as carried out, now. */
static inline void client_complete(struct client *client, enum op_kind kind, uint64_t start)
{
	histogram_add(&client->stats->kinds[kind].latency, client->worker->now - start);
	client->in_flight--;
}

static inline void client_refused(struct client *client, enum refusal refusal)
{
	client->stats->counts.refused[refusal]++;
	client->in_flight--;
}

#endif
