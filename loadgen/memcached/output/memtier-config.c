// SPDX-License-Identifier: MIT
/* Describes the settings under memtier_benchmark's names. */
#include <inttypes.h>

#include "common/text.h"
#include "loadgen/memcached/engines/engine.h"
#include "loadgen/memcached/output/load-output.h"

static void set_optional(json_t *config, const char *key, const char *text)
{
	json_object_set_new(config, key, json_text(text) ?: json_null());
}

/* memtier_benchmark writes these as strings. */
static void set_switch(json_t *config, const char *key, bool on)
{
	json_set_text(config, key, on ? "true" : "false");
}

static void set_pair(json_t *config, const char *key, uint64_t first, uint64_t second)
{
	json_object_set_new(config, key, json_sprintf("%" PRIu64 ":%" PRIu64, first, second));
}

/* Under allkeys, that of the first client, which has the most. */
static uint64_t requests_per_client(const struct load_options *options)
{
	return options->test_time ? 0 : load_client_requests(options, 0);
}

static void describe_load(json_t *config, const struct load_options *options)
{
	set_optional(config, "server", options->server);
	json_set_count(config, "port", options->port);
	set_optional(config, "unix socket", options->unix_socket);
	json_set_text(config, "address family",
		      options->family == AF_INET  ? "AF_INET" :
		      options->family == AF_INET6 ? "AF_INET6" :
						    "Unspecified");
	json_set_text(config, "protocol", protocol_names[options->protocol]);
	set_optional(config, "out_file", options->out_file);
	set_optional(config, "client_stats", options->client_stats);
	json_set_count(config, "run_count", options->run_count);
	json_set_count(config, "requests", requests_per_client(options));
	json_set_count(config, "rate_limit", options->rate);
	json_set_count(config, "clients", options->clients);
	json_set_count(config, "threads", options->threads);
	json_set_count(config, "test_time", options->test_time);
	set_pair(config, "ratio", options->ratio.sets, options->ratio.gets);
	json_set_count(config, "pipeline", options->pipeline);
	json_set_count(config, "reconnect_interval", options->reconnect_interval);
	json_set_count(config, "multi_key_get", options->multi_key_get);
	/* Results get mailed around, so the password stays out. */
	json_object_set_new(config, "authenticate",
			    json_sprintf("%.*s", (int)strcspn(options->authenticate ?: "", ":"),
					 options->authenticate ?: ""));
	set_switch(config, "print-all-runs", options->print_all_runs);
}

static void describe_data(json_t *config, const struct load_options *options)
{
	const struct size_list *sizes = &options->size_list;
	auto_text struct text list = {};

	for (size_t i = 0; i < sizes->count; i++)
		text_addf(&list, "%s%" PRIu64 ":%" PRIu64, i ? "," : "", sizes->items[i].size,
			  sizes->items[i].weight);
	json_set_count(config, "data_size", options->data_size);
	set_switch(config, "random_data", options->random_data);
	set_pair(config, "data_size_range", options->size_range.min, options->size_range.max);
	json_set_text(config, "data_size_list", text_str(&list));
	json_object_set_new(config, "data_size_pattern", json_sprintf("%c", options->size_pattern));
	set_pair(config, "expiry_range", options->expiry.min, options->expiry.max);
	json_set_text(config, "key_prefix", options->key_prefix);
	json_set_count(config, "key_minimum", options->keys.min);
	json_set_count(config, "key_maximum", options->keys.max);
	json_object_set_new(config, "key_pattern",
			    json_sprintf("%c:%c", options->pattern.set, options->pattern.get));
	json_set_real(config, "key_stddev", options->key_stddev);
	json_set_real(config, "key_median", options->key_median);
	json_set_real(config, "key_zipf_exp", options->zipf_exponent);
}

json_t *config_describe(const struct invocation *invocation)
{
	const struct load_options *options = invocation->options;
	json_t *config = json_object();

	describe_load(config, options);
	describe_data(config, options);
	json_set_text(config, "engine", invocation->engine->name);
	json_set_count(config, "seed", invocation->seed);
	json_set_count(config, "request_timeout", options->request_timeout);
	set_switch(config, "verify", options->verify);
	json_object_set_new(config, "verify_seed", json_sprintf("%" PRIu64, options->verify_seed));
	json_set_real(config, "hot_keys", options->hot_keys);
	json_set_real(config, "hot_reads", options->hot_reads);
	json_set_count(config, "hot_move", options->hot_move);
	json_set_count(config, "hot_move_requests", options->hot_move_requests);
	return config;
}

void config_print(FILE *out, const struct invocation *invocation)
{
	auto_json json_t *config = config_describe(invocation);
	const char *key;
	json_t *value;

	json_object_foreach(config, key, value) {
		auto_free char *other = json_dumps(value, JSON_ENCODE_ANY | JSON_DIGITS);

		fprintf(out, "%s = %s\n", key, json_string_value(value) ?: other);
	}
}

json_t *config_run_information(const struct load_options *options)
{
	json_t *information = json_object();

	json_set_count(information, "Threads", options->threads);
	json_set_count(information, "Connections per thread", options->clients);
	if (options->test_time)
		json_set_count(information, "Seconds", options->test_time);
	else
		json_set_count(information, "Requests per client", requests_per_client(options));
	return information;
}
