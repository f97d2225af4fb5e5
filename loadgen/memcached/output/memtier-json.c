// SPDX-License-Identifier: MIT
/*
 * Writes --json-out-file. The outer braces are written by hand and each second is dumped by itself,
 * because a long run's series would take gigabytes as one jansson tree.
 */
#include <math.h>

#include "common/clock.h"
#include "loadgen/memcached/output/distribution.h"
#include "loadgen/memcached/output/load-output.h"

#define FORMAT_VERSION 2 /* memtier_benchmark's */

struct writer {
	FILE *out;
	int depth;
	bool fresh; /* the innermost object has no member yet */
};

static void put_key(struct writer *writer, const char *key)
{
	fprintf(writer->out, "%s\n%*s\"%s\": ", writer->fresh ? "" : ",", 2 * writer->depth, "",
		key);
	writer->fresh = false;
}

/* Takes over @value. */
static void put(struct writer *writer, const char *key, json_t *value)
{
	put_key(writer, key);
	json_dumpf(value, writer->out, JSON_ENCODE_ANY | JSON_DIGITS);
	json_decref(value);
}

static void open_object(struct writer *writer, const char *key)
{
	if (key)
		put_key(writer, key);
	fputc('{', writer->out);
	writer->depth++;
	writer->fresh = true;
}

static void close_object(struct writer *writer)
{
	fprintf(writer->out, "\n%*s}", 2 * --writer->depth, "");
	writer->fresh = false;
}

static json_t *count(uint64_t number)
{
	return json_integer((json_int_t)number);
}

static json_t *rounded(double number)
{
	return json_real(round(number * 1e6) / 1e6);
}

/*
 * memtier_benchmark's names have four digits, as in p50.00. Ours have more where those would clash.
 */
static void set_percentile(json_t *object, double percent, double ms)
{
	int decimals = percent_decimals(percent, percent < 10 ? 3 : percent < 100 ? 2 : 1);
	auto_free char *name = xasprintf("p%.*f", decimals, percent);

	json_object_set_new(object, name, rounded(ms));
}

static json_t *describe_second(const struct digest *digest, const struct percentiles *percentiles)
{
	json_t *second = json_object();

	json_set_count(second, "Bytes RX", digest->bytes_in);
	json_set_count(second, "Bytes TX", digest->bytes_out);
	json_set_count(second, "Count", digest->count);
	if (!digest->count)
		return second;
	json_object_set_new(second, "Average Latency",
			    rounded(digest->sum_ms / (double)digest->count));
	json_set_count(second, "Accumulated Latency", llround(digest->sum_ms));
	json_object_set_new(second, "Min Latency", rounded(digest->min_ms));
	json_object_set_new(second, "Max Latency", rounded(digest->max_ms));
	for (size_t i = 0; i < percentiles->count; i++)
		set_percentile(second, percentiles->items[i], digest->percentiles_ms[i]);
	return second;
}

static void put_metrics(struct writer *writer, const struct measurement *measurement,
			const struct tally *tally)
{
	double in = measurement_per_second(measurement, tally->bytes_in) / 1024;
	double out = measurement_per_second(measurement, tally->bytes_out) / 1024;

	put(writer, "Count", count(tally->latency.count));
	put(writer, "Hits", count(tally->hits));
	put(writer, "Misses", count(tally->misses));
	put(writer, "Ops/sec", rounded(measurement_per_second(measurement, tally->latency.count)));
	put(writer, "Hits/sec", rounded(measurement_per_second(measurement, tally->hits)));
	put(writer, "Misses/sec", rounded(measurement_per_second(measurement, tally->misses)));
	put(writer, "Connection Errors/sec",
	    rounded(measurement_per_second(measurement, measurement->connection_errors)));
	put(writer, "Connection Errors", count(measurement->connection_errors));
	put(writer, "Latency", rounded(tally_average_ms(tally)));
	put(writer, "Average Latency", rounded(tally_average_ms(tally)));
	put(writer, "Accumulated Latency", count(llround(ns_to_ms(tally->latency.sum))));
	put(writer, "Min Latency", rounded(tally_percentile_ms(tally, 0)));
	put(writer, "Max Latency", rounded(tally_percentile_ms(tally, 100)));
	put(writer, "KB/sec", rounded(in + out));
	put(writer, "KB/sec RX/TX", rounded(in + out));
	put(writer, "KB/sec RX", rounded(in));
	put(writer, "KB/sec TX", rounded(out));
}

static void put_row(struct writer *writer, const struct measurement *measurement, const char *name,
		    enum row row)
{
	const struct percentiles *percentiles = &measurement->options->percentiles;
	auto_free struct tally *tally = stats_row(&measurement->totals.stats, row);
	json_t *latencies = json_object();

	open_object(writer, name);
	put_metrics(writer, measurement, tally);
	open_object(writer, "Time-Serie");
	for (size_t second = 0; second < measurement->seconds; second++) {
		auto_free char *key = xasprintf("%zu", second);

		put(writer, key,
		    describe_second(measurement_digest(measurement, second, row), percentiles));
	}
	close_object(writer);
	for (size_t i = 0; tally->latency.count && i < percentiles->count; i++)
		set_percentile(latencies, percentiles->items[i],
			       tally_percentile_ms(tally, percentiles->items[i]));
	put(writer, "Percentile Latencies", latencies);
	close_object(writer);
}

static json_t *describe_distribution(const struct measurement *measurement, enum row row)
{
	auto_free struct tally *tally = stats_row(&measurement->totals.stats, row);
	json_t *points = json_array();

	for (struct point point = { .tally = tally }; point_next(&point);)
		json_array_append_new(points, json_pack("{s:o, s:f}", "<=msec", rounded(point.ms),
							"percent", point.percent));
	return points;
}

static json_t *describe_runtime(const struct measurement *measurement)
{
	uint64_t ms = DIV_ROUND_UP(measurement->duration, NS_PER_MS);
	json_t *runtime = json_object();

	json_set_count(runtime, "Start time", measurement->start_ms);
	json_set_count(runtime, "Finish time", measurement->start_ms + ms);
	json_set_count(runtime, "Total duration", ms);
	json_set_text(runtime, "Time unit", "MILLISECONDS");
	json_set_text(runtime, "Interrupted", measurement->partial ? "true" : "false");
	json_set_real(runtime, "Seconds", ns_to_sec(measurement->duration));
	return runtime;
}

static json_t *describe_problems(const struct measurement *measurement)
{
	const struct counts *counts = &measurement->totals.stats.counts;
	json_t *problems = json_object();

	json_set_count(problems, "Refused, too large", counts->refused[REFUSED_SIZE]);
	json_set_count(problems, "Refused, out of memory", counts->refused[REFUSED_MEMORY]);
	json_set_count(problems, "Refused, not logged in", counts->refused[REFUSED_LOGIN]);
	json_set_count(problems, "Refused, other", counts->refused[REFUSED_OTHER]);
	json_set_count(problems, "Unsent", counts->unsent);
	if (measurement->options->verify)
		json_set_count(problems, "Corrupt", counts->corrupt);
	if (measurement->options->stored_keys.count)
		json_set_count(problems, "Stored keys missed", counts->stored_misses);
	return problems;
}

static void put_section(struct writer *writer, const struct section *section)
{
	const struct measurement *measurement = section->measurement;

	open_object(writer, section->title);
	put(writer, "Runtime", describe_runtime(measurement));
	for (size_t i = 0; i < ARRAY_SIZE(table_rows); i++)
		put_row(writer, measurement, table_rows[i].name, table_rows[i].row);
	if (measurement->options->pattern.get == 'H') {
		put_row(writer, measurement, "Hot Gets", ROW_HOT_GETS);
		put_row(writer, measurement, "Cold Gets", ROW_COLD_GETS);
	}
	put(writer, "Problems", describe_problems(measurement));
	for (const struct named_row *row = table_rows;
	     row->command && !measurement->options->hide_histogram; row++)
		put(writer, row->command, describe_distribution(measurement, row->row));
	close_object(writer);
}

void document_print(FILE *out, const struct invocation *invocation, const struct section *sections,
		    size_t count)
{
	json_t *information = config_run_information(invocation->options);
	struct writer writer = { .out = out };

	json_set_count(information, "Format version", FORMAT_VERSION);
	open_object(&writer, NULL);
	put(&writer, "configuration", config_describe(invocation));
	put(&writer, "run information", information);
	for (size_t i = 0; i < count; i++)
		put_section(&writer, &sections[i]);
	close_object(&writer);
	fputc('\n', out);
}
