// SPDX-License-Identifier: MIT
/* The table of kvmpress-load's flags, and those of memtier_benchmark that it refuses. */
#include "loadgen/memcached/flag-table.h"

#include <stdio.h>

#include "loadgen/memcached/flag-values.h"

#define AT(field) offsetof(struct load_options, field)
#define INTO(field) FLAG_INTO(struct load_options, field)
#define MAX_ID (UINT64_C(1) << 62) /* a random draw has 62 bits */
#define YEAR (UINT64_C(366) * 24 * 3600)

/* The flags that memtier_benchmark lacks are newer, so they take none of its abbreviations. */
/* clang-format off */
static const struct flag flags[] = {
	{ .help = "Server" },
	{ "server", 's', "HOST", "its name or address (localhost)", INTO(server) },
	{ "host", 'h', "HOST", "the same", INTO(server) },
	{ "port", 'p', "PORT", "its TCP port (11211)", INTO(port), 1, 65535 },
	{ "unix-socket", 'S', "PATH", "its Unix socket", INTO(unix_socket) },
	{ "ipv4", '4', NULL, "use IPv4 only", set_family, AT(family) },
	{ "ipv6", '6', NULL, "use IPv6 only", set_family, AT(family) },
	{ "protocol", 'P', "NAME", "memcache_binary (the default), memcache_text, memcache_meta",
	  set_protocol, AT(protocol) },
	{ "authenticate", 'a', "USER:PASSWORD", "log in with SASL PLAIN", INTO(authenticate) },
	{ "engine", 0, "NAME", "io_uring (the default), libevent, libmemcached",
	  set_engine, AT(engine), .newer = true },
	{ "request-timeout", 0, "SECONDS", "fail if the server is silent this long (120)",
	  INTO(request_timeout), 1, YEAR, .newer = true },

	{ .help = "Load" },
	{ "threads", 't', "N", "threads (4)", INTO(threads), 1, 4096 },
	{ "clients", 'c', "N", "connections per thread (50)", INTO(clients), 1, 8192 },
	{ "requests", 'n', "N", "requests per connection, or allkeys (10000)",
	  set_requests, AT(requests), 1, MAX_ID },
	{ "test-time", 0, "SECONDS", "run this long instead", INTO(test_time), 1, YEAR },
	{ "ratio", 0, "SETS:GETS", "so many sets, then so many gets (1:10)",
	  set_ratio, AT(ratio), 0, UINT32_MAX },
	{ "pipeline", 0, "N", "outstanding requests per connection (1)", INTO(pipeline), 1, 65536 },
	{ "multi-key-get", 0, "N", "up to N of the ratio's gets in one request",
	  INTO(multi_key_get), 1, 4096 },
	{ "rate-limiting", 0, "N", "requests per second per connection",
	  INTO(rate), 1, 1000000000 },
	{ "reconnect-interval", 0, "N", "reconnect after every N requests",
	  INTO(reconnect_interval), 1, MAX_ID },
	{ "run-count", 'x', "N", "repeat the run (1)", INTO(run_count), 1, 1000 },

	{ .help = "Keys" },
	{ "key-prefix", 0, "TEXT", "before the id (memtier-)",
	  INTO(key_prefix), .may_be_empty = true },
	{ "key-minimum", 0, "ID", "the first id (0)", INTO(keys.min), 0, MAX_ID },
	{ "key-maximum", 0, "ID", "the last id (10000000)", INTO(keys.max), 0, MAX_ID },
	{ "key-pattern", 0, "SET:GET", "Random, Sequential, Parallel, Gaussian, Zipf, Hot (R:R)",
	  set_key_patterns, AT(pattern) },
	{ "key-median", 0, "ID", "G: the median (the middle of the range)",
	  set_positive, AT(key_median), 0, MAX_ID },
	{ "key-stddev", 0, "N", "G: the deviation (a sixth of the range)",
	  set_positive, AT(key_stddev), 0, MAX_ID },
	{ "key-zipf-exp", 0, "S", "Z: the exponent (1)", set_positive, AT(zipf_exponent), 0, 5 },
	{ "hot-keys", 0, "PERCENT", "H: the share of keys that is hot (10)",
	  set_positive, AT(hot_keys), 0, 100, .newer = true },
	{ "hot-reads", 0, "PERCENT", "H: the share of requests that go to them (90)",
	  set_positive, AT(hot_reads), 0, 100, .newer = true },
	{ "hot-move", 0, "SECONDS", "H: move the hot set this often",
	  INTO(hot_move), 1, YEAR, .newer = true },
	{ "hot-move-requests", 0, "N", "H: or after every N requests of a connection",
	  INTO(hot_move_requests), 1, MAX_ID, .newer = true },
	{ "randomize", 0, NULL, "pick a new random seed", INTO(randomize) },
	{ "distinct-client-seed", 0, NULL, "give each connection its own seed",
	  INTO(distinct_client_seed) },

	{ .help = "Values" },
	{ "data-size", 'd', "BYTES", "their size (32)", INTO(data_size), 1, MAX_VALUE_SIZE },
	{ "data-size-range", 0, "MIN-MAX", "sizes from a range",
	  set_range, AT(size_range), 1, MAX_VALUE_SIZE },
	{ "data-size-pattern", 0, "R|S", "at random, or growing with the id (R)",
	  set_size_pattern, AT(size_pattern) },
	{ "data-size-list", 0, "SIZE:WEIGHT,...", "sizes in a cycle",
	  set_size_list, AT(size_list), 1, MAX_VALUE_SIZE },
	{ "expiry-range", 0, "MIN-MAX", "seconds until a value expires",
	  set_range, AT(expiry), 0, INT32_MAX },
	{ "random-data", 'R', NULL, "incompressible values, not the letter x", INTO(random_data) },
	{ "verify", 0, NULL, "write values that can be checked; check those read",
	  INTO(verify), .newer = true },
	{ "verify-seed", 0, "N", "another seed gives other values (0)",
	  INTO(verify_seed), 0, UINT64_MAX, .newer = true },
	{ "stored-keys", 0, "MIN-MAX,...", "count misses on these ids apart",
	  set_range_list, AT(stored_keys), 0, MAX_ID, .newer = true },

	{ .help = "Output" },
	{ "out-file", 'o', "FILE", "the table (standard output)", INTO(out_file) },
	{ "json-out-file", 0, "FILE", "the results as JSON", INTO(json_out_file) },
	{ "hdr-file-prefix", 0, "PREFIX", "latency distributions as text files",
	  INTO(hdr_file_prefix) },
	{ "client-stats", 0, "PREFIX", "a CSV file for each connection", INTO(client_stats) },
	{ "print-percentiles", 0, "P,...", "the table's columns (50,99,99.9)",
	  set_percentiles, AT(percentiles), 0, 100 },
	{ "print-all-runs", 0, NULL, "a table for each run", INTO(print_all_runs) },
	{ "hide-histogram", 0, NULL, "leave out the latency distribution", INTO(hide_histogram) },
	{ "show-config", 0, NULL, "print the settings first", INTO(show_config) },
	{ "help", 0, NULL, "print this", INTO(help) },
	{ "version", 'v', NULL, "print the version", INTO(version) },
	{}
};
/* clang-format on */

/* memtier_benchmark's flags that are not supported. */
static const struct {
	const char *purpose;
	const char *names;
} refused[] = {
	{ "Redis", "uri select-db data-offset wait-ratio num-slaves wait-timeout command "
		   "command-ratio command-key-pattern command-stats-breakdown monitor-input "
		   "monitor-pattern scan-incremental-iteration scan-incremental-max-iterations" },
	{ "Redis clusters", "cluster-mode" },
	{ "TLS", "tls cert key cacert tls-skip-verify tls-protocols sni" },
	{ "imported data", "data-import data-verify verify-only generate-keys no-expiry" },
	{ "StatsD", "statsd-host statsd-port statsd-prefix statsd-run-label graphite-port" },
	{ "ramping up connections", "clients-start clients-step step-duration "
				    "thread-conn-start-min-jitter-micros "
				    "thread-conn-start-max-jitter-micros" },
	{ "retrying connections", "reconnect-on-error max-reconnect-attempts "
				  "reconnect-backoff-factor connection-timeout" },
	{ "debugging itself", "debug" },
};

/* Fails if @typed is one of the refused flags or, unless @exact, starts one. */
static int refuse(const char *typed, bool exact, struct error *err)
{
	const char *name = skip_prefix(typed, "--") ?: "";

	if (streq(typed, "-u") || streq(typed, "-D"))
		name = typed[1] == 'u' ? "uri" : "debug";
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		auto_strv struct strv names = {};

		strv_split(&names, refused[i].names, err);
		for (size_t n = 0; n < names.count; n++) {
			const char *rest = skip_prefix(names.items[n], name);

			if (!rest || (exact && *rest))
				continue;
			error_usage(err,
				    "--%s is not supported: it is memtier_benchmark's flag for %s",
				    names.items[n], refused[i].purpose);
			return error_fix(err, "leave it out; --help lists the flags that work");
		}
	}
	return 0;
}

const struct flag_parser load_flags = { flags, .last_wins = true,
					.hint = " (try kvmpress-load --help)", .refuse = refuse };

void load_print_help(void)
{
	puts("usage: kvmpress-load [FLAG]...\n"
	     "Puts load on memcached, with memtier_benchmark's flags and output.");
	flags_print_help(&load_flags, 35, true);
	puts("\nExample, a fill and then a checked read:\n"
	     "  kvmpress-load -S mc.sock --key-maximum 9999 --verify --ratio 1:0 \\\n"
	     "      --key-pattern P:P -n allkeys -d 2000\n"
	     "  kvmpress-load -S mc.sock --key-maximum 9999 --verify --ratio 0:1 -n 500");
}
