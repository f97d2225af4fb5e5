// SPDX-License-Identifier: MIT
#include "run/metrics.h"

/* Under the names that the load reports them by. */
static const struct metric load_metrics[] = {
	{ "ops", "ops" },
	{ "ops_per_sec", "ops/s", BETTER_HIGHER, true },
	{ "seconds", "s", BETTER_NEITHER, true },
	{ "hits", "keys" },
	{ "misses", "keys", BETTER_LOWER },
	{ "errors", "ops", BETTER_LOWER },
	{ "corrupt", "keys", BETTER_LOWER },
	{ "latency_avg_ms", "ms", BETTER_LOWER, true },
	{ "latency_p50_ms", "ms", BETTER_LOWER, true },
	{ "latency_p99_ms", "ms", BETTER_LOWER, true },
	{ "latency_p999_ms", "ms", BETTER_LOWER, true },
	{ "latency_max_ms", "ms", BETTER_LOWER, true },
};

static const char *why_missing(const struct measured *measured, const char *name)
{
	if (!measured->totals)
		return "the load ended before its first report";
	return streq(name, "corrupt") ? "the phase has no --verify" : "no request was answered";
}

static void record_load(struct result *result, const struct measured *measured)
{
	const char *phase = measured->phase->name;

	for (const struct metric *metric = load_metrics;
	     metric < load_metrics + ARRAY_SIZE(load_metrics); metric++) {
		json_t *value = json_object_get(measured->totals, metric->name);

		if (json_is_number(value))
			result_set_metric(result, phase, metric, json_incref(value));
		else
			result_set_unmeasured(result, phase, metric->name,
					      why_missing(measured, metric->name));
	}
}

static void record_host(struct result *result, const struct measured *measured)
{
	static const struct metric swap_ins = { "guest.swap_ins", "pages" };
	const struct sample *host = measured->host;
	const char *phase = measured->phase->name;
	uint64_t pages;

	for (const struct reading *reading = host->readings; reading < host->readings + host->count;
	     reading++) {
		const struct metric metric = { reading->name, reading->unit, BETTER_NEITHER,
					       streq(reading->unit, "us") };

		if (reading->lack)
			result_set_unmeasured(result, phase, reading->name, reading->lack);
		else
			result_set_metric(result, phase, &metric,
					  json_integer((json_int_t)reading->value));
	}
	if (guest_swap_ins(host, &pages))
		result_set_metric(result, phase, &swap_ins, json_integer((json_int_t)pages));
	else
		result_set_unmeasured(result, phase, swap_ins.name,
				      "memory.stat has no counter of them");
}

void metrics_record(struct result *result, const struct measured *measured)
{
	record_load(result, measured);
	record_host(result, measured);
}
