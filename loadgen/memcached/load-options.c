// SPDX-License-Identifier: MIT
/* Parses kvmpress-load's command line, checks it, and fills in the defaults. */
#include "loadgen/memcached/options.h"

#include <inttypes.h>

#include "loadgen/memcached/flag-table.h"

#define MAX_KEYS_IN_FLIGHT (1 << 20)
#define MAX_RELATIVE_EXPIRY (UINT64_C(30) * 24 * 3600)

static int parse_flags(struct load_options *options, char *const *args, struct error *err)
{
	auto_command_line struct command_line line = {};

	if (flags_parse(&load_flags, args, options, &line, err))
		return -1;
	if (line.words.count || line.rest)
		return error_usage(err, "\"%s\" is no flag, and no flag's value",
				   strv_first(&line.words) ?: "--");
	return 0;
}

static bool uses_pattern(const struct load_options *options, char pattern)
{
	return options->pattern.set == pattern || options->pattern.get == pattern;
}

static int check_server(const struct load_options *options, struct error *err)
{
	if (options->unix_socket && (options->server || options->port || options->family))
		return error_usage(err,
				   "--unix-socket excludes --server, --port, --ipv4 and --ipv6");
	if (options->authenticate && options->protocol != PROTOCOL_BINARY)
		return error_usage(err, "--authenticate needs -P memcache_binary");
	if (options->authenticate && !strchr(options->authenticate, ':'))
		return error_usage(err, "--authenticate takes USER:PASSWORD");
	return 0;
}

static int check_load(const struct load_options *options, struct error *err)
{
	if (options->requests && options->test_time)
		return error_usage(err, "--requests and --test-time exclude each other");
	if (!!options->data_size + !!options->size_range.max + !!options->size_list.count > 1)
		return error_usage(
			err,
			"give only one of --data-size, --data-size-range and --data-size-list");
	if (options->size_pattern == 'S' && !options->size_range.max)
		return error_usage(err, "--data-size-pattern S needs --data-size-range");
	if (options->verify_seed && !options->verify)
		return error_usage(err, "--verify-seed needs --verify");
	if (options->pipeline * options->multi_key_get > MAX_KEYS_IN_FLIGHT)
		return error_usage(err, "--pipeline times --multi-key-get must not exceed %d",
				   MAX_KEYS_IN_FLIGHT);
	return 0;
}

static int check_keys(const struct load_options *options, struct error *err)
{
	int digits = snprintf(NULL, 0, "%" PRIu64, options->keys.max);

	if (options->keys.min > options->keys.max)
		return error_usage(err, "--key-minimum %" PRIu64 " is above --key-maximum %" PRIu64,
				   options->keys.min, options->keys.max);
	if (strlen(options->key_prefix) + digits > MAX_KEY_LENGTH)
		return error_usage(err,
				   "--key-prefix is too long: with its id, a key holds %d bytes",
				   MAX_KEY_LENGTH);
	for (const char *at = options->key_prefix; *at; at++)
		if (options->protocol != PROTOCOL_BINARY && (unsigned char)*at <= ' ')
			return error_usage(
				err,
				"--key-prefix: only memcache_binary allows blanks and control characters");
	return 0;
}

static int check_patterns(const struct load_options *options, struct error *err)
{
	const struct range keys = options->keys;
	double median = options->key_median;

	if ((median || options->key_stddev) && !uses_pattern(options, 'G'))
		return error_usage(err, "--key-median and --key-stddev need G in --key-pattern");
	if (median && (median < (double)keys.min || median > (double)keys.max))
		return error_usage(err,
				   "--key-median lies outside --key-minimum and --key-maximum");
	if (options->key_stddev > 100 * (double)range_size(keys))
		return error_usage(
			err, "--key-stddev is over 100 times the range of keys (try pattern R)");
	if (options->zipf_exponent && !uses_pattern(options, 'Z'))
		return error_usage(err, "--key-zipf-exp needs Z in --key-pattern");
	if (options->zipf_exponent >= 5)
		return error_usage(err, "--key-zipf-exp must be below 5");
	if (uses_pattern(options, 'Z') && !keys.max)
		return error_usage(err, "pattern Z never draws id 0: raise --key-maximum");
	if ((options->hot_keys || options->hot_reads || options->hot_move ||
	     options->hot_move_requests) &&
	    !uses_pattern(options, 'H'))
		return error_usage(
			err, "--hot-keys, --hot-reads and --hot-move need H in --key-pattern");
	if (options->hot_move && options->hot_move_requests)
		return error_usage(
			err, "--hot-move and --hot-move-requests each say when to move; keep one");
	if (uses_pattern(options, 'H') && (options->hot_keys >= 100 || keys.min == keys.max))
		return error_usage(
			err, "pattern H needs cold keys: lower --hot-keys, or widen the range");
	return 0;
}

static int check_engine(const struct load_options *options, struct error *err)
{
	const char *limitation = NULL;

	if (options->engine != ENGINE_LIBMEMCACHED)
		return 0;
	if (options->clients > 1)
		limitation = "blocks, so it needs --clients 1";
	else if (options->pipeline > 1)
		limitation = "blocks, so it needs --pipeline 1";
	else if (options->protocol == PROTOCOL_META)
		limitation = "does not speak memcache_meta";
	else if (options->multi_key_get > 1)
		limitation = "cannot honour --multi-key-get";
	else if (options->authenticate)
		limitation = "cannot honour --authenticate";
	if (!limitation)
		return 0;
	error_usage(err, "--engine libmemcached %s", limitation);
	return error_fix(err, "io_uring and libevent have no such limit");
}

/* These defaults are set after the checks, which would take them for flags that were given. */
static void fill_defaults(struct load_options *options)
{
	if (!options->unix_socket) {
		options->server = options->server ?: "localhost";
		options->port = options->port ?: 11211;
	}
	if (!options->requests && !options->test_time)
		options->requests = 10000;
	if (!options->data_size && !options->size_range.max && !options->size_list.count)
		options->data_size = 32;
	if (uses_pattern(options, 'Z'))
		options->zipf_exponent = options->zipf_exponent ?: 1;
	if (uses_pattern(options, 'H')) {
		options->hot_keys = options->hot_keys ?: 10;
		options->hot_reads = options->hot_reads ?: 90;
	}
}

int load_options_parse(struct load_options *options, char *const *args, struct error *err)
{
	*options = (struct load_options){
		.threads = 4,
		.clients = 50,
		.pipeline = 1,
		.run_count = 1,
		.request_timeout = 120,
		.ratio = { 1, 10 },
		.key_prefix = "memtier-",
		.keys = { 0, 10000000 },
		.pattern = { 'R', 'R' },
		.size_pattern = 'R',
		.percentiles = { { 50, 99, 99.9 }, 3 },
	};
	if (parse_flags(options, args, err) || check_server(options, err) ||
	    check_load(options, err) || check_keys(options, err) || check_patterns(options, err) ||
	    check_engine(options, err))
		return -1;
	fill_defaults(options);
	return 0;
}

void load_args_set(struct strv *args, const char *name, const char *value)
{
	auto_free char *word = value ? xasprintf("--%s%s%s", name, *value ? "=" : "", value) : NULL;

	flags_replace(&load_flags, args, name, (const char *[]){ word, NULL });
}

void load_options_warn(const struct load_options *options, struct strv *warnings)
{
	if (options->ratio.gets && options->multi_key_get > options->ratio.gets)
		strv_addf(warnings,
			  "--multi-key-get is cut to %" PRIu64 ", the gets in a cycle of --ratio",
			  options->ratio.gets);
	if (options->expiry.max > MAX_RELATIVE_EXPIRY)
		strv_add(
			warnings,
			"memcached takes an expiry above 30 days for a date, and may drop those values at once");
	if (options->pattern.set == 'P' && range_size(options->keys) < load_client_count(options))
		strv_add(
			warnings,
			"there are fewer keys than connections, so under pattern P some send nothing");
}

/* Under pattern P the first blocks take one key more, until the remainder is used up. */
struct range load_client_keys(const struct load_options *options, uint64_t index)
{
	uint64_t size = range_size(options->keys) / load_client_count(options);
	uint64_t longer = range_size(options->keys) % load_client_count(options);
	uint64_t first = options->keys.min + index * size + MIN(index, longer);

	if (options->pattern.set != 'P')
		return options->keys;
	return (struct range){ first, first + size + (index < longer) - 1 };
}

uint64_t load_client_requests(const struct load_options *options, uint64_t index)
{
	uint64_t keys = range_size(load_client_keys(options, index));

	if (!keys || options->requests == REQUESTS_ALLKEYS)
		return keys;
	return options->test_time ? UINT64_MAX : options->requests;
}

struct range load_value_sizes(const struct load_options *options)
{
	struct range sizes = { UINT64_MAX, 0 };

	if (options->data_size)
		return (struct range){ options->data_size, options->data_size };
	if (options->size_range.max)
		return options->size_range;
	for (size_t i = 0; i < options->size_list.count; i++) {
		sizes.min = MIN(sizes.min, options->size_list.items[i].size);
		sizes.max = MAX(sizes.max, options->size_list.items[i].size);
	}
	return sizes;
}
