// SPDX-License-Identifier: MIT
/* Takes samples from the JSON of memtier_benchmark and of kvmpress-load. */
#include <math.h>

#include "analysis/input/sources.h"

static bool is_section(const char *name, const char *prefix, const json_t *section)
{
	return skip_prefix(name, prefix) && json_object_get(section, "Totals");
}

bool has_memtier_section(json_t *json, const char *prefix)
{
	const char *name;
	json_t *section;

	json_object_foreach(json, name, section)
		if (is_section(name, prefix, section))
			return true;
	return false;
}

/* NAN if it is missing, so that no comparison with it holds. */
static double value_of(const json_t *object, const char *key)
{
	struct number number = json_to_number(json_object_get(object, key));

	return number.known ? number.value : NAN;
}

/* memtier sometimes writes 0 as the average of the totals, beside a sum that is right. */
static double average_latency(const json_t *totals)
{
	if (value_of(totals, "Average Latency") > 0)
		return value_of(totals, "Average Latency");
	if (value_of(totals, "Latency") > 0 || !(value_of(totals, "Count") > 0))
		return value_of(totals, "Latency");
	return value_of(totals, "Accumulated Latency") / value_of(totals, "Count");
}

static const char *find_flaw(const json_t *section, const json_t *totals)
{
	const json_t *stopped = json_at(section, "Runtime/Interrupted");

	if (json_is_true(stopped) || streq(json_string_value(stopped) ?: "", "true"))
		return "it was interrupted";
	if (value_of(totals, "Connection Errors") > 0)
		return "it lost connections";
	if (isnan(value_of(totals, "Ops/sec")))
		return "its totals have no Ops/sec";
	return value_of(totals, "Ops/sec") > 0 ? NULL : "no request was answered";
}

static int add_run(struct samples *samples, const struct source *source, const json_t *section,
		   struct error *err)
{
	const json_t *totals = json_object_get(section, "Totals");
	const json_t *percentiles = json_object_get(totals, "Percentile Latencies");
	const char *label = source->label, *flaw = find_flaw(section, totals);
	struct sampled metrics[] = {
		{ label, "", "ops_per_sec", "ops/s", "higher", value_of(totals, "Ops/sec") },
		{ label, "", "latency_avg_ms", "ms", "lower", average_latency(totals) },
		{ label, "", "latency_p50_ms", "ms", "lower", value_of(percentiles, "p50.00") },
		{ label, "", "latency_p99_ms", "ms", "lower", value_of(percentiles, "p99.00") },
		{ label, "", "latency_p999_ms", "ms", "lower", value_of(percentiles, "p99.90") },
	};

	if (flaw)
		samples_leave_out(samples, source->path, label, "invalid", flaw);
	for (size_t i = 0; !flaw && i < ARRAY_SIZE(metrics); i++) {
		metrics[i].judged = true;
		if (metrics[i].value > 0 && samples_add(samples, &metrics[i], err))
			return -1;
	}
	return 0;
}

int read_memtier(struct samples *samples, const struct source *source, struct error *err)
{
	const char *prefix = has_memtier_section(source->json, "RUN #")	     ? "RUN #" :
			     has_memtier_section(source->json, "AGGREGATED") ? "AGGREGATED" :
									       "ALL STATS";
	const char *name;
	json_t *section;

	if (!has_memtier_section(source->json, prefix))
		return error_usage(err, "it has no ALL STATS, as memtier's JSON does");
	if (streq(prefix, "AGGREGATED"))
		samples_warn(
			samples,
			"an average of several memtier runs counts as one; --print-all-runs keeps each");
	json_object_foreach(source->json, name, section)
		if (is_section(name, prefix, section) && add_run(samples, source, section, err))
			return -1;
	return 0;
}
