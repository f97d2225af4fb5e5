// SPDX-License-Identifier: MIT
/* The metrics that tell whether the host kept a load's popular keys: its rows and its swap-ins. */
#include "common/clock.h"
#include "common/histogram-json.h"
#include "workload/load/load.h"

struct row_sum {
	struct number hits, misses;
	struct histogram latencies;
	bool whole;
};

static void add_up(struct row_sum *sum, const job_list *jobs, const char *name)
{
	sum->hits = sum->misses = number_count(0);
	sum->whole = true;
	list_for_each(job, jobs) {
		const json_t *row = json_object_get(((struct load_report *)job->own)->rows, name);

		if (load_of(job->phase)->flags.pattern.get != 'H')
			continue;
		number_add(&sum->hits, json_number_at(row, "hits"));
		number_add(&sum->misses, json_number_at(row, "misses"));
		sum->whole &=
			histogram_merge_json(&sum->latencies, json_object_get(row, "histogram"));
	}
}

static void record_row(struct result *result, const char *phase, const job_list *jobs,
		       const char *name)
{
	auto_free struct row_sum *sum = xcalloc(1, sizeof(*sum));
	auto_free char *prefix = xasprintf("%s.%s", phase, name);
	const struct histogram *all = &sum->latencies;
	const char *missing, *untimed;

	add_up(sum, jobs, name);
	missing = sum->whole ? NULL : "not every guest sent its rows";
	untimed = missing ?: all->count ? NULL : "no such request was answered";
	result_measure(result, prefix, &(struct metric){ "ops", "ops" }, number_count(all->count),
		       missing);
	result_measure(result, prefix, &(struct metric){ "hits", "keys" }, sum->hits, missing);
	result_measure(result, prefix, &(struct metric){ "misses", "keys", "lower" }, sum->misses,
		       missing);
	result_measure(result, prefix, &(struct metric){ "latency_avg_ms", "ms", "lower", true },
		       number_real(all->sum / (double)(all->count ?: 1) / NS_PER_MS), untimed);
	result_measure(result, prefix, &(struct metric){ "latency_p50_ms", "ms", "lower", true },
		       load_percentile_ms(all, 50), untimed);
	result_measure(result, prefix, &(struct metric){ "latency_p99_ms", "ms", "lower", true },
		       load_percentile_ms(all, 99), untimed);
	result_measure(result, prefix, &(struct metric){ "latency_p999_ms", "ms", "lower", true },
		       load_percentile_ms(all, 99.9), untimed);
}

static void record_swap_ins(struct result *result, const char *phase, const job_list *jobs)
{
	struct number pages = number_count(0), ops = number_count(0);

	list_for_each(job, jobs) {
		number_add(&pages, job->swap_ins);
		number_add(&ops, ((struct load_report *)job->own)->totals.ops);
	}
	result_measure(result, phase, &(struct metric){ SWAP_INS_PER_OP, "pages/op", "lower" },
		       number_real(pages.value / (ops.value ?: 1)),
		       !pages.known	      ? "memory.stat has no counter of swap-ins" :
		       ops.known && ops.value ? NULL :
						"not every guest reported its requests");
}

void load_record_skew(const job_list *jobs, struct result *result, struct phase_result *about)
{
	bool has_rows = false;

	if (!about->measured)
		return;
	record_swap_ins(result, about->name, jobs);
	list_for_each(job, jobs) {
		has_rows |= load_of(job->phase)->flags.pattern.get == 'H';
		if (job->phase->judged_by_count)
			json_object_set_new(about->details, "skewed", json_true());
	}
	if (!has_rows)
		return;
	record_row(result, about->name, jobs, "hot");
	record_row(result, about->name, jobs, "cold");
}
