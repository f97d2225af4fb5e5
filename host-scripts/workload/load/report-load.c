// SPDX-License-Identifier: MIT
/* Reads the reports of kvmpress-load, and turns those of all guests into a phase's metrics. */
#include <math.h>

#include "common/clock.h"
#include "common/histogram-json.h"
#include "common/message.h"
#include "workload/load/load.h"

/* clang-format off */
#define OWN(...) FIELD(struct load_totals, __VA_ARGS__)
static const struct schema totals_schema = SCHEMA(struct load_totals,
	OWN(ops, REQUIRED), OWN(hits, REQUIRED), OWN(misses, REQUIRED), OWN(errors, REQUIRED),
	OWN(stored_gets, REQUIRED), OWN(stored_misses, REQUIRED), OWN(seconds, REQUIRED),
	OWN(corrupt), OWN(ops_per_sec), OWN(latency_avg_ms), OWN(latency_p50_ms),
	OWN(latency_p99_ms), OWN(latency_p999_ms), OWN(latency_max_ms), OWN(corrupt_examples),
	OWN(missing_examples));

#define METRIC(member, ...) { { #member, __VA_ARGS__ }, offsetof(struct load_totals, member) }
static const struct load_metric {
	struct metric metric;
	size_t offset;
} metrics[] = {
	METRIC(ops, "ops"),
	METRIC(ops_per_sec, "ops/s", "higher", true),
	METRIC(seconds, "s", NULL, true),
	METRIC(hits, "keys"),
	METRIC(misses, "keys", "lower"),
	METRIC(errors, "ops", "lower"),
	METRIC(corrupt, "keys", "lower"),
	METRIC(latency_avg_ms, "ms", "lower", true),
	METRIC(latency_p50_ms, "ms", "lower", true),
	METRIC(latency_p99_ms, "ms", "lower", true),
	METRIC(latency_p999_ms, "ms", "lower", true),
	METRIC(latency_max_ms, "ms", "lower", true),
};
/* clang-format on */

static struct number value_of(const struct load_totals *totals, const struct load_metric *metric)
{
	return *(const struct number *)((const char *)totals + metric->offset);
}

static int take_totals(struct job *job, const json_t *message, struct error *err)
{
	struct load_report *report = job->own;
	const struct phase *phase = job->phase;
	struct load_totals totals = {};
	int result = schema_read(&totals_schema, &totals, message, err);
	double answered = totals.ops.value + totals.errors.value;

	if (!result && fmin(fmin(totals.ops.value, totals.errors.value), totals.hits.value) < 0)
		result = error_usage(err, "a count is negative");
	schema_free(&totals_schema, result ? &totals : &report->totals);
	if (result)
		return -1;
	report->totals = totals;
	histogram_clear(&report->latencies);
	report->has_latencies =
		histogram_merge_json(&report->latencies, json_object_get(message, "histogram"));
	json_decref(report->rows);
	report->rows = json_incref(json_object_get(message, "rows"));
	job->gained = (uint64_t)fmin(answered, 0x1p62);
	job->seconds = totals.seconds.value;
	job->done = phase->requests ? answered / (double)phase->requests :
				      job->seconds / (double)phase->seconds;
	job->rate = totals.ops_per_sec;
	return 0;
}

/* Every memcached has the counter @always. Only some versions and settings have the @others. */
static struct number add_stats(const json_t *stats, const char *always, const char *const *others)
{
	struct number sum = json_number_at(stats, always);

	for_each_entry(name, others)
		number_add(&sum, json_number_at(stats, name).known ? json_number_at(stats, name) :
								     number_count(0));
	return sum;
}

int load_take_report(struct job *job, const json_t *message, struct error *err)
{
	struct load_report *report = job->own;

	if (message_is(message, "start") && !report->engine) {
		report->engine = xstrdup(json_get_text(message, "engine"));
		report->seed = json_number_at(message, "seed");
		job->more_to_come = true;
	} else if (message_is(message, "server") && !report->stats) {
		report->stats = json_flat_copy(json_object_get(message, "stats"));
		report->evicted = add_stats(report->stats, "evictions",
					    STRINGS("slab_reassign_evictions_nomem"));
		report->expired = add_stats(report->stats, "get_expired",
					    STRINGS("reclaimed", "crawler_reclaimed"));
		job->more_to_come = false;
	}
	return message_is(message, "totals") ? take_totals(job, message, err) : 0;
}

void load_free_report(struct job *job)
{
	struct load_report *report = job->own;

	schema_free(&totals_schema, &report->totals);
	json_decref(report->stats);
	json_decref(report->rows);
	free(report->engine);
}

struct number load_percentile_ms(const struct histogram *latencies, double percent)
{
	return number_real((double)histogram_percentile(latencies, percent) / NS_PER_MS);
}

/* The counts are those of the guests that reported. The latencies need every guest's. */
static void merge(struct load_report *sum, const job_list *jobs)
{
	struct load_totals *all = &sum->totals;

	sum->has_latencies = true;
	list_for_each(job, jobs) {
		const struct load_report *report = job->own;
		const struct load_totals *own = &report->totals;

		sum->has_latencies &= report->has_latencies;
		histogram_merge(&sum->latencies, &report->latencies);
		if (!all->ops.known) {
			*all = *own;
		} else if (own->ops.known) {
			number_add(&all->ops, own->ops);
			number_add(&all->hits, own->hits);
			number_add(&all->misses, own->misses);
			number_add(&all->errors, own->errors);
			number_add(&all->corrupt, own->corrupt);
			all->seconds.value = fmax(all->seconds.value, own->seconds.value);
		}
	}
	sum->has_latencies &= sum->latencies.count > 0;
}

/* For several guests. The rate is not the sum of theirs: one that ends early speeds the rest up. */
static void derive(struct load_report *sum)
{
	const struct histogram *latencies = &sum->latencies;
	struct load_totals *all = &sum->totals;

	*all = (struct load_totals){ all->ops,
				     all->hits,
				     all->misses,
				     all->errors,
				     .seconds = all->seconds,
				     .corrupt = all->corrupt };
	if (all->ops.value > 0 && all->seconds.value > 0)
		all->ops_per_sec = number_real(all->ops.value / all->seconds.value);
	if (!sum->has_latencies)
		return;
	all->latency_avg_ms = number_real(latencies->sum / (double)latencies->count / NS_PER_MS);
	all->latency_p50_ms = load_percentile_ms(latencies, 50);
	all->latency_p99_ms = load_percentile_ms(latencies, 99);
	all->latency_p999_ms = load_percentile_ms(latencies, 99.9);
	all->latency_max_ms = load_percentile_ms(latencies, 100);
}

static const char *why_missing(const struct load_totals *totals, const struct load_metric *metric)
{
	if (value_of(totals, metric).known)
		return NULL;
	if (!totals->ops.known)
		return "the load ended before its first report";
	if (streq(metric->metric.name, "corrupt"))
		return "the phase has no --verify";
	return totals->ops.value ? "a guest was lost before it sent its histogram" :
				   "no request was answered";
}

static json_t *describe_job(const struct job *job)
{
	const struct load_report *report = job->own;
	json_t *about = json_object();

	for (const struct load_metric *it = metrics; it < metrics + ARRAY_SIZE(metrics); it++)
		json_object_set_new(about, it->metric.name,
				    json_from_number(value_of(&report->totals, it)));
	json_object_set_new(about, "guest", json_from_number(job->guest));
	json_object_set_new(about, "swap_ins", json_from_number(job->swap_ins));
	json_set_text(about, "engine", report->engine);
	json_object_set_new(about, "seed", json_from_number(report->seed));
	json_object_set(about, "memcached_stats", report->stats);
	if (report->stats)
		json_set_text(json_child(job->about, "memcached"), "version",
			      json_get_text(report->stats, "version"));
	return about;
}

void load_record(const job_list *jobs, struct record *record, struct phase_result *about)
{
	auto_free struct load_report *sum = xcalloc(1, sizeof(*sum));
	json_t *guests = json_list(about->details, "guests");

	merge(sum, jobs);
	if (jobs->count > 1)
		derive(sum);
	for (const struct load_metric *it = metrics; it < metrics + ARRAY_SIZE(metrics); it++)
		result_measure(&record->result, about->name, &it->metric,
			       value_of(&sum->totals, it), why_missing(&sum->totals, it));
	for_each_entry(percent, STRINGS("0", "25", "50", "75", "90", "95", "98", "99", "99.5",
					"99.8", "99.9", "99.95", "99.98", "99.99"))
		if (sum->has_latencies)
			list_get(&about->latency_ms, percent)->number =
				load_percentile_ms(&sum->latencies, strtod(percent, NULL));
	load_record_skew(jobs, &record->result, about);
	list_for_each(job, jobs)
		json_array_append_new(guests, describe_job(job));
	/* The first guest's also stand at the top. */
	for_each_entry(key, STRINGS("engine", "seed", "memcached_stats"))
		json_object_set(about->details, key,
				json_object_get(json_array_get(guests, 0), key));
}
