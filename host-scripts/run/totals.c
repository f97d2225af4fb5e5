// SPDX-License-Identifier: MIT
#include "run/totals.h"

#include "common/clock.h"
#include "common/histogram-json.h"

static bool merge_histograms(struct histogram *merged, const json_t *all)
{
	for (size_t i = 0; i < json_array_size(all); i++)
		if (!histogram_merge_json(merged,
					  json_object_get(json_array_get(all, i), "histogram")))
			return false;
	return merged->count;
}

json_t *totals_distribution(const json_t *all)
{
	static const char *const percents[] = { "0",	"25",	 "50",	  "75",	  "90",
						"95",	"98",	 "99",	  "99.5", "99.8",
						"99.9", "99.95", "99.98", "99.99" };
	auto_free struct histogram *merged = xcalloc(1, sizeof(*merged));
	json_t *distribution = merge_histograms(merged, all) ? json_object() : NULL;

	for (size_t i = 0; distribution && i < ARRAY_SIZE(percents); i++)
		json_set_real(distribution, percents[i],
			      (double)histogram_percentile(merged, strtod(percents[i], NULL)) /
				      NS_PER_MS);
	return distribution;
}

static void merge_latencies(json_t *sum, const json_t *all)
{
	static const struct {
		const char *name;
		double percent;
	} percentiles[] = { { "latency_p50_ms", 50 },
			    { "latency_p99_ms", 99 },
			    { "latency_p999_ms", 99.9 },
			    { "latency_max_ms", 100 } };
	auto_free struct histogram *merged = xcalloc(1, sizeof(*merged));

	if (!merge_histograms(merged, all))
		return;
	json_set_real(sum, "latency_avg_ms", merged->sum / (double)merged->count / NS_PER_MS);
	for (size_t i = 0; i < ARRAY_SIZE(percentiles); i++)
		json_set_real(sum, percentiles[i].name,
			      (double)histogram_percentile(merged, percentiles[i].percent) /
				      NS_PER_MS);
}

static void add_counts(json_t *sum, const json_t *totals)
{
	static const char *const counts[] = { "ops", "hits", "misses", "errors", "corrupt" };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		if (json_object_get(totals, counts[i]))
			json_set_count(sum, counts[i],
				       json_get_count(sum, counts[i]) +
					       json_get_count(totals, counts[i]));
}

json_t *totals_merge(const json_t *all)
{
	auto_json json_t *sum = json_object();
	double seconds = 0;
	json_t *totals;
	size_t i;

	if (json_array_size(all) == 1 && json_is_object(json_array_get(all, 0)))
		return json_incref(json_array_get(all, 0));
	json_array_foreach(all, i, totals) {
		add_counts(sum, totals);
		seconds = MAX(seconds, json_get_real(totals, "seconds"));
	}
	if (!json_object_size(sum))
		return NULL;
	json_set_real(sum, "seconds", seconds);
	/* Not the sum of their rates: one that ends early leaves the others more of the host. */
	if (json_get_count(sum, "ops") && seconds > 0)
		json_set_real(sum, "ops_per_sec", (double)json_get_count(sum, "ops") / seconds);
	merge_latencies(sum, all);
	return json_incref(sum);
}
