// SPDX-License-Identifier: MIT
/* Schedules one connection's requests, and checks the values that it reads. */
#include "loadgen/memcached/client.h"

#include "loadgen/memcached/value.h"

void client_init(struct client *client, struct worker *worker, uint64_t index)
{
	const struct team *team = worker->team;
	const struct load_options *options = team->options;
	/* As in memtier_benchmark, the numbering goes on from one run to the next. */
	uint64_t serial = (team->run_number - 1) * load_client_count(options) + index;

	*client = (struct client){
		.worker = worker,
		.stats = &worker->stats,
		.index = index,
		.quota = load_client_requests(options, index),
		.window = options->pipeline,
		.reconnect_at = options->reconnect_interval ?: UINT64_MAX,
		.value_seed = serial << 40,
		.wire = { .fd = -1 },
	};
	stream_init(&client->stream, options, index,
		    team->seed + (options->distinct_client_seed ? serial : 0));
}

/* The clients take turns, so that together they send at even intervals too. */
void client_schedule(struct client *client)
{
	const struct team *team = client->worker->team;
	uint64_t rate = team->options->rate, issued = client->issued;
	uint64_t turn = client->index * NS_PER_SEC / load_client_count(team->options);

	client->due = team->start + issued / rate * NS_PER_SEC +
		      (issued % rate * NS_PER_SEC + turn) / rate;
}

void client_start(struct client *client)
{
	const struct load_options *options = client->worker->options;

	if (!options->rate)
		return;
	if (options->test_time)
		client->quota = MIN(client->quota, options->test_time * options->rate);
	client_schedule(client);
}

/* We may wake just after the end for an op that was due just before it. That one still goes. */
static bool out_of_time(const struct client *client)
{
	const struct worker *worker = client->worker;

	return worker->now >= worker->team->deadline &&
	       (!client->due || worker->now >= worker->team->deadline + TICK_NS);
}

void client_update(struct client *client)
{
	if (client->issued < client->quota && out_of_time(client)) {
		if (client->due)
			client->stats->counts.unsent += client->quota - client->issued;
		client->quota = client->issued;
	}
	if (client->issued == client->quota && !client->in_flight && !client->finished) {
		client->finished = true;
		client->worker->busy--;
	}
}

bool client_take_reconnect(struct client *client)
{
	if (!client_drained_to_reconnect(client) || client->finished)
		return false;
	client->reconnect_at += client->worker->options->reconnect_interval;
	return true;
}

void client_fill_value(struct client *client, char *value, size_t size, const struct key *key)
{
	const struct load_options *options = client->worker->options;

	if (options->verify)
		value_fill(value, size, key, options->verify_seed);
	else if (options->random_data)
		value_fill(value, size, key, ++client->value_seed);
	else
		memset(value, 'x', size);
}

/* Describing damage is slow, and the collector keeps only a few. */
static bool wants_example(struct worker *worker, enum example_kind kind)
{
	return worker->examples[kind]++ < MAX_EXAMPLES;
}

static void check_value(struct client *client, uint64_t id, const char *value, size_t size)
{
	struct worker *worker = client->worker;
	const struct key *key = key_format(&worker->key, id);
	uint64_t seed = worker->options->verify_seed;

	if (value_intact(value, size, key, seed))
		return;
	client->stats->counts.corrupt++;
	if (wants_example(worker, EXAMPLE_CORRUPT)) {
		auto_free char *damage = value_describe_damage(value, size, key, seed);

		collector_add_example(&worker->team->collector, EXAMPLE_CORRUPT, damage);
	}
}

static bool is_stored(const struct range_list *stored, uint64_t id)
{
	for (size_t i = 0; i < stored->count; i++)
		if (id >= stored->items[i].min && id <= stored->items[i].max)
			return true;
	return false;
}

void client_check_get(struct client *client, uint64_t id, const char *value, size_t size)
{
	struct worker *worker = client->worker;

	if (value && worker->options->verify)
		check_value(client, id, value, size);
	if (!is_stored(&worker->options->stored_keys, id))
		return;
	client->stats->counts.stored_gets++;
	if (value)
		return;
	client->stats->counts.stored_misses++;
	if (wants_example(worker, EXAMPLE_MISSING))
		collector_add_example(&worker->team->collector, EXAMPLE_MISSING,
				      key_format(&worker->key, id)->text);
}
