// SPDX-License-Identifier: MIT
/* Tests how the totals of each guest's load are read, and merged into a phase's metrics. */
#include "common/histogram-json.h"
#include "tests/unit/job.h"
#include "tests/unit/unit.h"
#include "workload/load/load.h"

static struct load_phase load;
static const struct phase phase = { "p", &load_workload, .seconds = 1, .own = &load };
static struct record record;
static struct error err;

static json_t *report(uint64_t ops, uint64_t ns, double seconds)
{
	auto_free struct histogram *histogram = xcalloc(1, sizeof(*histogram));
	json_t *totals = load_totals_with("{}");

	for (uint64_t i = 0; i < ops; i++)
		histogram_add(histogram, ns);
	json_set_count(totals, "ops", ops);
	json_set_real(totals, "seconds", seconds);
	json_set_real(totals, "latency_p99_ms", (double)ns / 1e6);
	json_object_set_new(totals, "histogram", histogram_to_json(histogram));
	return totals;
}

/* Records a phase from the totals of two guests, and takes those over. @second may be NULL. */
static void record_totals(json_t *first, json_t *second)
{
	auto_job struct job one = job_new(&phase), other = job_new(&phase);
	struct job *jobs[] = { &one, &other, NULL };

	one.swap_ins = other.swap_ins = number_count(150);
	assert_int_equal(job_report(&one, "totals", first, &err), 0);
	if (second)
		assert_int_equal(job_report(&other, "totals", second, &err), 0);
	result_free(&record.result);
	record_init_in_memory(&record);
	load_workload.record(&(job_list){ jobs, 2 }, &record,
			     add_phase_result(&record.result, "p"));
}

static const struct metric *metric(const char *name)
{
	return result_metric(&record.result, "p", name);
}

static double value_of(const char *name)
{
	assert_non_null(metric(name));
	return metric(name)->value.value;
}

static void percentiles_are_those_of_all_requests_together(void **state)
{
	record_totals(report(9950, 1000000, 10), report(50, 100000000, 20));
	assert_near(value_of("latency_p99_ms"), 1, 0.004);
	assert_near(value_of("latency_p999_ms"), 100, 0.004);
	assert_near(value_of("latency_avg_ms"), 1.495, 1e-9);
	assert_near(value_of("ops_per_sec"), 500, 1e-9);
	assert_null(metric("corrupt"));
}

static void without_every_histogram_there_are_none(void **state)
{
	static const char *const bad[] = {
		NULL,
		"{\"histogram\": {\"min\": 5, \"max\": 9, \"buckets\": [77777, 1]}}",
		"{\"histogram\": {\"min\": 5, \"max\": 9, \"buckets\": [5, -1, 6, 2]}}",
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		record_totals(report(10, 1000, 1), bad[i] ? load_totals_with(bad[i]) : NULL);
		assert_near(value_of("ops"), 10, 0);
		assert_null(metric("latency_p99_ms"));
	}
}

static void totals_that_lack_a_count_are_refused(void **state)
{
	for_each_entry(name, STRINGS("ops", "hits", "misses", "errors", "stored_gets",
				     "stored_misses", "seconds")) {
		auto_job struct job job = job_new(&phase);
		const struct load_report *kept = job.own;
		json_t *totals = report(20, 1000, 2);

		assert_int_equal(job_report(&job, "totals", report(10, 1000, 1), &err), 0);
		json_object_del(totals, name);
		assert_int_equal(job_report(&job, "totals", totals, &err), -1);
		assert_contains(err.text, name);
		assert_near(kept->totals.ops.value, 10, 0);
	}
}

static json_t *with_rows(json_t *totals, uint64_t hot, uint64_t cold)
{
	json_object_set_new(totals, "rows",
			    json_pack("{s:o, s:o}", "hot", report(hot, 1000000, 1), "cold",
				      report(cold, 9000000, 1)));
	return totals;
}

static void hot_and_cold_gets_are_merged_apart(void **state)
{
	load.flags.pattern.get = 'H';
	record_totals(with_rows(report(100, 1, 1), 90, 10), with_rows(report(500, 1, 1), 500, 0));
	assert_near(value_of("hot.ops"), 590, 0);
	assert_near(value_of("cold.ops"), 10, 0);
	assert_near(value_of("hot.latency_avg_ms"), 1, 1e-9);
	assert_near(value_of("cold.latency_p50_ms"), 9, 0.004);
	assert_near(value_of("swap_ins_per_op"), 0.5, 0);
	assert_string_equal(metric("swap_ins_per_op")->better, "lower");
	record_totals(with_rows(report(100, 1, 1), 90, 10), NULL);
	assert_null(metric("hot.ops"));
	assert_null(metric("swap_ins_per_op"));
}

RUN_TESTS(T(hot_and_cold_gets_are_merged_apart), T(totals_that_lack_a_count_are_refused),
	  T(percentiles_are_those_of_all_requests_together),
	  T(without_every_histogram_there_are_none))
