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

static const char *why_missing(const json_t *totals, const char *name)
{
	if (!totals)
		return "the load ended before its first report";
	if (streq(name, "corrupt"))
		return "the phase has no --verify";
	return json_get_count(totals, "ops") ? "a guest was lost before it sent its histogram" :
					       "no request was answered";
}

void metrics_record_load(struct result *result, const char *phase, const json_t *totals)
{
	for (const struct metric *metric = load_metrics;
	     metric < load_metrics + ARRAY_SIZE(load_metrics); metric++) {
		json_t *value = json_object_get(totals, metric->name);

		if (json_is_number(value))
			result_set_metric(result, phase, metric, json_incref(value));
		else
			result_set_unmeasured(result, phase, metric->name,
					      why_missing(totals, metric->name));
	}
}

void metrics_record_host(struct result *result, const char *phase, const struct sample *host)
{
	static const struct metric swap_ins = { "guest.swap_ins", "pages" };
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

json_t *metrics_of_guest(const json_t *totals, const struct sample *counters)
{
	json_t *figures = json_object();
	uint64_t pages;

	for (size_t i = 0; i < ARRAY_SIZE(load_metrics); i++)
		if (json_is_number(json_object_get(totals, load_metrics[i].name)))
			json_object_set(figures, load_metrics[i].name,
					json_object_get(totals, load_metrics[i].name));
	if (guest_swap_ins(counters, &pages))
		json_set_count(figures, "swap_ins", pages);
	return figures;
}

/* Newer kernels count a cgroup's reclaim as direct too, so the two are never set side by side. */
json_t *metrics_reclaim(const struct sample *counters, bool by_node)
{
	const char *other = by_node ? "direct" : "cgroup";
	uint64_t by_kswapd, by_other;

	if (!sample_find(counters, "host.pgsteal_kswapd", &by_kswapd) ||
	    !sample_find(counters, by_node ? "host.pgsteal_direct" : "cgroup.pgsteal", &by_other))
		return NULL;
	/* What kswapd takes from a guest counts in the guest's cgroup as well. */
	if (!by_node)
		by_other -= MIN(by_other, by_kswapd);
	return json_pack("{s:s, s:I, s:I}", "kind",
			 by_kswapd > by_other ? "kswapd" :
			 by_other	      ? other :
						"none",
			 "kswapd", (json_int_t)by_kswapd, other, (json_int_t)by_other);
}
