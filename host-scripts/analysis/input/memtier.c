// SPDX-License-Identifier: MIT
/* The JSON of memtier_benchmark, and of kvmpress-load. */
#include "analysis/input/sources.h"

static bool is_section(const char *name, const char *prefix, const json_t *section)
{
	return skip_prefix(name, prefix) && json_object_get(section, "Totals");
}

static size_t count_sections(const json_t *json, const char *prefix)
{
	const char *name;
	size_t count = 0;
	json_t *section;

	json_object_foreach((json_t *)json, name, section)
		count += is_section(name, prefix, section);
	return count;
}

bool is_memtier_output(const json_t *json)
{
	return count_sections(json, "");
}

/* memtier sometimes writes 0 as the average of the totals, beside a sum that is right. */
static double average_latency(const json_t *totals)
{
	double given = json_get_real(totals, "Average Latency"),
	       count = json_get_real(totals, "Count");

	if (given > 0)
		return given;
	if (json_get_real(totals, "Latency") > 0 || count <= 0)
		return json_get_real(totals, "Latency");
	return json_get_real(totals, "Accumulated Latency") / count;
}

static int add_run(struct samples *samples, const json_t *totals, const char *label,
		   struct error *err)
{
	const json_t *percentiles = json_object_get(totals, "Percentile Latencies");
	const struct sampled figures[] = {
		{ label, "", "ops_per_sec", "ops/s", "higher", json_get_real(totals, "Ops/sec") },
		{ label, "", "latency_avg_ms", "ms", "lower", average_latency(totals) },
		{ label, "", "latency_p50_ms", "ms", "lower",
		  json_get_real(percentiles, "p50.00") },
		{ label, "", "latency_p99_ms", "ms", "lower",
		  json_get_real(percentiles, "p99.00") },
		{ label, "", "latency_p999_ms", "ms", "lower",
		  json_get_real(percentiles, "p99.90") },
	};

	for (size_t i = 0; i < ARRAY_SIZE(figures); i++) {
		struct sampled figure = figures[i];

		figure.judged = true;
		if (figure.value > 0 && samples_add(samples, &figure, err))
			return -1;
	}
	return 0;
}

static const char *find_flaw(const json_t *section)
{
	const json_t *stopped = json_at(section, "Runtime/Interrupted"),
		     *totals = json_object_get(section, "Totals");

	if (json_is_true(stopped) || streq(json_string_value(stopped) ?: "", "true"))
		return "it was interrupted";
	if (json_get_real(totals, "Connection Errors") > 0)
		return "it lost connections";
	return json_get_real(totals, "Ops/sec") > 0 ? NULL : "no request was answered";
}

int read_memtier(struct samples *samples, json_t *json, const char *path, const char *label,
		 struct error *err)
{
	const char *prefix = count_sections(json, "RUN #")	? "RUN #" :
			     count_sections(json, "AGGREGATED") ? "AGGREGATED" :
								  "ALL STATS";
	const char *name;
	json_t *section;

	if (!count_sections(json, prefix))
		return error_usage(err, "it has no ALL STATS, as memtier's JSON does");
	if (streq(prefix, "AGGREGATED"))
		samples_warn(
			samples,
			"an average of several memtier runs counts as one; --print-all-runs keeps each");
	json_object_foreach(json, name, section) {
		if (!is_section(name, prefix, section))
			continue;
		if (find_flaw(section))
			samples_leave_out(samples, path, label, "invalid", find_flaw(section));
		else if (add_run(samples, json_object_get(section, "Totals"), label, err))
			return -1;
	}
	return 0;
}
