// SPDX-License-Identifier: MIT
#include "loadgen/memcached/flags.h"

#include <stddef.h>

#include "common/text.h"
#include "loadgen/memcached/flag-values.h"

#define AT(field) offsetof(struct load_options, field)
#define MAX_ID (UINT64_C(1) << 62) /* a random draw has 62 bits */
#define YEAR (UINT64_C(366) * 24 * 3600)

/* clang-format off */
static const struct flag flags[] = {
	{ .help = "Server" },
	{ "server", 's', "HOST", set_string, AT(server), 1, 0, "its name or address (localhost)" },
	{ "host", 'h', "HOST", set_string, AT(server), 1, 0, "the same" },
	{ "port", 'p', "PORT", set_count, AT(port), 1, 65535, "its TCP port (11211)" },
	{ "unix-socket", 'S', "PATH", set_string, AT(unix_socket), 1, 0, "its Unix socket" },
	{ "ipv4", '4', NULL, set_family, AT(family), 0, 0, "use IPv4 only" },
	{ "ipv6", '6', NULL, set_family, AT(family), 0, 0, "use IPv6 only" },
	{ "protocol", 'P', "NAME", set_protocol, AT(protocol), 0, 0,
	  "memcache_binary (the default), memcache_text, memcache_meta" },
	{ "authenticate", 'a', "USER:PASSWORD", set_string, AT(authenticate), 1, 0,
	  "log in with SASL PLAIN" },
	{ "engine", 0, "NAME", set_engine, AT(engine), 0, 0,
	  "io_uring (the default), libevent, libmemcached", true },
	{ "request-timeout", 0, "SECONDS", set_count, AT(request_timeout), 1, YEAR,
	  "fail if the server is silent this long (120)", true },

	{ .help = "Load" },
	{ "threads", 't', "N", set_count, AT(threads), 1, 4096, "threads (4)" },
	{ "clients", 'c', "N", set_count, AT(clients), 1, 8192, "connections per thread (50)" },
	{ "requests", 'n', "N", set_requests, AT(requests), 1, MAX_ID,
	  "requests per connection, or allkeys (10000)" },
	{ "test-time", 0, "SECONDS", set_count, AT(test_time), 1, YEAR, "run this long instead" },
	{ "ratio", 0, "SETS:GETS", set_ratio, AT(ratio), 0, UINT32_MAX,
	  "so many sets, then so many gets (1:10)" },
	{ "pipeline", 0, "N", set_count, AT(pipeline), 1, 65536,
	  "outstanding requests per connection (1)" },
	{ "multi-key-get", 0, "N", set_count, AT(multi_key_get), 1, 4096,
	  "up to N of the ratio's gets in one request" },
	{ "rate-limiting", 0, "N", set_count, AT(rate), 1, 1000000000,
	  "requests per second per connection" },
	{ "reconnect-interval", 0, "N", set_count, AT(reconnect_interval), 1, MAX_ID,
	  "reconnect after every N requests" },
	{ "run-count", 'x', "N", set_count, AT(run_count), 1, 1000, "repeat the run (1)" },

	{ .help = "Keys" },
	{ "key-prefix", 0, "TEXT", set_string, AT(key_prefix), 0, 0, "before the id (memtier-)" },
	{ "key-minimum", 0, "ID", set_count, AT(keys.min), 0, MAX_ID, "the first id (0)" },
	{ "key-maximum", 0, "ID", set_count, AT(keys.max), 0, MAX_ID, "the last id (10000000)" },
	{ "key-pattern", 0, "SET:GET", set_key_patterns, AT(pattern), 0, 0,
	  "Random, Sequential, Parallel, Gaussian, Zipf, Hot (R:R)" },
	{ "key-median", 0, "ID", set_positive, AT(key_median), 0, MAX_ID,
	  "G: the median (the middle of the range)" },
	{ "key-stddev", 0, "N", set_positive, AT(key_stddev), 0, MAX_ID,
	  "G: the deviation (a sixth of the range)" },
	{ "key-zipf-exp", 0, "S", set_positive, AT(zipf_exponent), 0, 5, "Z: the exponent (1)" },
	{ "hot-keys", 0, "PERCENT", set_positive, AT(hot_keys), 0, 100,
	  "H: the share of keys that is hot (10)", true },
	{ "hot-reads", 0, "PERCENT", set_positive, AT(hot_reads), 0, 100,
	  "H: the share of requests that go to them (90)", true },
	{ "hot-move", 0, "SECONDS", set_count, AT(hot_move), 1, YEAR,
	  "H: move the hot set this often", true },
	{ "randomize", 0, NULL, set_true, AT(randomize), 0, 0, "pick a new random seed" },
	{ "distinct-client-seed", 0, NULL, set_true, AT(distinct_client_seed), 0, 0,
	  "give each connection its own seed" },

	{ .help = "Values" },
	{ "data-size", 'd', "BYTES", set_count, AT(data_size), 1, MAX_VALUE_SIZE, "their size (32)" },
	{ "data-size-range", 0, "MIN-MAX", set_range, AT(size_range), 1, MAX_VALUE_SIZE,
	  "sizes from a range" },
	{ "data-size-pattern", 0, "R|S", set_size_pattern, AT(size_pattern), 0, 0,
	  "at random, or growing with the id (R)" },
	{ "data-size-list", 0, "SIZE:WEIGHT,...", set_size_list, AT(size_list), 1, MAX_VALUE_SIZE,
	  "sizes in a cycle" },
	{ "expiry-range", 0, "MIN-MAX", set_range, AT(expiry), 0, INT32_MAX,
	  "seconds until a value expires" },
	{ "random-data", 'R', NULL, set_true, AT(random_data), 0, 0,
	  "incompressible values, not the letter x" },
	{ "verify", 0, NULL, set_true, AT(verify), 0, 0,
	  "write values that can be checked; check those read", true },
	{ "verify-seed", 0, "N", set_count, AT(verify_seed), 0, UINT64_MAX,
	  "another seed gives other values (0)", true },
	{ "stored-keys", 0, "MIN-MAX,...", set_range_list, AT(stored_keys), 0, MAX_ID,
	  "count misses on these ids apart", true },

	{ .help = "Output" },
	{ "out-file", 'o', "FILE", set_string, AT(out_file), 1, 0, "the table (standard output)" },
	{ "json-out-file", 0, "FILE", set_string, AT(json_out_file), 1, 0, "the results as JSON" },
	{ "hdr-file-prefix", 0, "PREFIX", set_string, AT(hdr_file_prefix), 1, 0,
	  "latency distributions as text files" },
	{ "client-stats", 0, "PREFIX", set_string, AT(client_stats), 1, 0,
	  "a CSV file for each connection" },
	{ "print-percentiles", 0, "P,...", set_percentiles, AT(percentiles), 0, 100,
	  "the table's columns (50,99,99.9)" },
	{ "print-all-runs", 0, NULL, set_true, AT(print_all_runs), 0, 0, "a table for each run" },
	{ "hide-histogram", 0, NULL, set_true, AT(hide_histogram), 0, 0,
	  "leave out the latency distribution" },
	{ "show-config", 0, NULL, set_true, AT(show_config), 0, 0, "print the settings first" },
	{ "help", 0, NULL, set_true, AT(help), 0, 0, "print this" },
	{ "version", 'v', NULL, set_true, AT(version), 0, 0, "print the version" },
};
/* clang-format on */

/* memtier_benchmark's flags that we lack. */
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

/* Fails if @name is one of the refused flags or, unless @exact, starts one. */
static int refuse(const char *name, bool exact, struct error *err)
{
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

static int expand(const char *name, bool ours, const struct flag **found, struct error *err)
{
	auto_text struct text names = {};
	size_t count = 0;

	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		if (flag->name && flag->ours == ours && skip_prefix(flag->name, name)) {
			text_addf(&names, "%s--%s", count++ ? ", " : "", flag->name);
			*found = flag;
		}
	}
	return count > 1 ? error_usage(err, "--%s could mean %s", name, names.data) : 0;
}

const struct flag *flag_by_name(const char *name, struct error *err)
{
	const struct flag *found = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (flags[i].name && streq(flags[i].name, name))
			return &flags[i];
	if (refuse(name, true, err) || expand(name, false, &found, err))
		return NULL;
	if (!found && (refuse(name, false, err) || expand(name, true, &found, err)))
		return NULL;
	if (!found)
		error_usage(err, "unknown flag --%s (try kvmpress-load --help)", name);
	return found;
}

const struct flag *flag_by_letter(char letter, struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(flags); i++)
		if (flags[i].letter == letter)
			return &flags[i];
	if (letter == 'u' || letter == 'D')
		return flag_by_name(letter == 'u' ? "uri" : "debug", err);
	error_usage(err, "unknown flag -%c (try kvmpress-load --help)", letter);
	return NULL;
}

void flags_print_help(FILE *out)
{
	fputs("usage: kvmpress-load [FLAG]...\n"
	      "Puts load on memcached, with memtier_benchmark's flags and output.\n",
	      out);
	for (const struct flag *flag = flags; flag < flags + ARRAY_SIZE(flags); flag++) {
		int width;

		if (!flag->name) {
			fprintf(out, "\n%s:\n", flag->help);
			continue;
		}
		width = flag->letter ? fprintf(out, "  -%c, ", flag->letter) :
				       fprintf(out, "%6s", "");
		width += fprintf(out, "--%s %s", flag->name, flag->argument ?: "");
		fprintf(out, "%*s %s\n", MAX(38 - width, 0), "", flag->help);
	}
	fputs("\nExample, a fill and then a checked read:\n"
	      "  kvmpress-load -S mc.sock --key-maximum 9999 --verify --ratio 1:0 \\\n"
	      "      --key-pattern P:P -n allkeys -d 2000\n"
	      "  kvmpress-load -S mc.sock --key-maximum 9999 --verify --ratio 0:1 -n 500\n",
	      out);
}
