/* SPDX-License-Identifier: MIT */
/* The settings that kvmpress-load's flags fill in. */
#ifndef LOAD_SETTINGS_H
#define LOAD_SETTINGS_H

#include "common/util.h"

#define MAX_KEY_LENGTH 250
#define MAX_VALUE_SIZE (1U << 30) /* the most that memcached's -I allows */
#define MAX_PERCENTILES 32
#define MAX_LIST_LENGTH 64
#define REQUESTS_ALLKEYS UINT64_MAX

enum protocol_id {
	PROTOCOL_BINARY,
	PROTOCOL_TEXT,
	PROTOCOL_META
};
enum engine_id {
	ENGINE_DEFAULT,
	ENGINE_IO_URING,
	ENGINE_LIBEVENT,
	ENGINE_LIBMEMCACHED
};

extern const char *const protocol_names[];

/* Inclusive. */
struct range {
	uint64_t min, max;
};

static inline uint64_t range_size(struct range range)
{
	return range.max - range.min + 1;
}

struct range_list {
	struct range items[MAX_LIST_LENGTH];
	size_t count;
};

struct size_list {
	struct {
		uint64_t size, weight;
	} items[MAX_LIST_LENGTH];
	size_t count;
};

struct percentiles {
	double items[MAX_PERCENTILES];
	size_t count;
};

struct ratio {
	uint64_t sets, gets;
};

struct key_patterns {
	char set, get;
};

/* The strings point into the arguments. A flag that is off or absent is 0 or NULL. */
struct load_options {
	const char *server, *unix_socket, *authenticate;
	uint64_t port;
	int family;
	enum protocol_id protocol;
	enum engine_id engine;

	uint64_t threads, clients, pipeline, requests, test_time, run_count;
	uint64_t rate, reconnect_interval, multi_key_get, request_timeout;
	struct ratio ratio;

	const char *key_prefix;
	struct range keys;
	struct key_patterns pattern;
	double key_median, key_stddev, zipf_exponent, hot_keys, hot_reads;
	uint64_t hot_move, hot_move_requests;
	bool randomize, distinct_client_seed;

	uint64_t data_size;
	struct range size_range, expiry;
	struct size_list size_list;
	char size_pattern;
	bool random_data, verify;
	uint64_t verify_seed;
	struct range_list stored_keys;

	const char *out_file, *json_out_file, *hdr_file_prefix, *client_stats;
	struct percentiles percentiles;
	bool hide_histogram, show_config, print_all_runs, help, version;
};

#endif
