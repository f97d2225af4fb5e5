// SPDX-License-Identifier: MIT
/* Tests the verdict on a load, from its totals and the host's counters. */
#include "run/pressure-evidence.h"
#include "tests/unit/job.h"
#include "tests/unit/planned.h"

static struct result result;

static const char *reason(size_t index)
{
	return index < result.verdict.reasons.count ? result.verdict.reasons.items[index] : "";
}

/* In the JSON @counters, null stands for a reading that failed. */
static const struct sample *sample_of(const char *counters)
{
	auto_json json_t *readings = json_loads(counters, 0, NULL);
	static struct sample sample;
	const char *name;
	json_t *value;

	assert_non_null(readings);
	sample.count = 0;
	json_object_foreach(readings, name, value)
		sample_add(&sample, streq(name, "kvm_age_hva") ? "guest" : "cgroup", name, "",
			   json_is_null(value) ? "it is unreadable" : NULL)
			->value = json_integer_value(value);
	/* The host's totals are always high, as when something else swaps. */
	sample_add(&sample, "host", "pswpin", "", NULL)->value = 1000000;
	sample_add(&sample, "host", "kvm_age_hva", "", NULL)->value = 1000000;
	return &sample;
}

/* Judges the plan's second phase. The arguments are JSON; @server may be NULL. */
static enum status judge(const char *totals, const char *server, const char *counters)
{
	struct pressure_seen seen = { sample_of(counters), plan.work.limit, 4096 };
	auto_job struct job job = job_new(phase_at(1));
	struct phase_result *about;
	uint64_t asked;

	pressure_seen_add(&seen, seen.rise, job.phase->footprint);
	assert_int_equal(job_report(&job, "totals", load_totals_with(totals), &err), 0);
	if (server)
		assert_int_equal(
			job_report(&job, "server",
				   json_pack("{s:o}", "stats", json_loads(server, 0, NULL)), &err),
			0);
	result_free(&result);
	result_init(&result);
	about = add_phase_result(&result, "read");
	load_workload.judge_data(&job, &result.verdict);
	judge_pressure(&job, seen, &result.verdict, &about->evidence);
	load_workload.judge_work(&job, &result.verdict, &about->work);
	if (!sample_get(seen.rise, "guest.kvm_age_hva", &asked, &err))
		assert_string_equal(about->evidence.items[1]->name, "aging");
	return result.verdict.status;
}

#define ALL_HIT "{\"hits\": 1000, \"stored_gets\": 1000}"
#define PRESSED "{\"kvm_age_hva\": 45000, \"workingset_refault_anon\": 10000}"

static enum status judge_misses(int misses, const char *server)
{
	auto_free char *totals =
		xasprintf("{\"hits\": 900, \"stored_gets\": 1000, \"stored_misses\": %d,"
			  "\"missing_examples\": [\"memtier-7\"]}",
			  misses);

	return judge(totals, server, PRESSED);
}

static void each_piece_of_evidence_is_needed(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(judge(ALL_HIT, "{}", PRESSED), STATUS_PASS);
	assert_int_equal(judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 0, \"pswpin\": 10000}"),
			 STATUS_INVALID);
	assert_contains(reason(0), "phase read: guest 3: the host never asked KVM");
	assert_int_equal(judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 976}"),
			 STATUS_INVALID);
	assert_contains(reason(0), "swapped in 976 pages; the plan expects 3906, and at least 977");
	assert_int_equal(judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 977}"),
			 STATUS_PASS);
	assert_int_equal(judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1}"), STATUS_INVALID);
	assert_int_equal(judge("{\"hits\": 0}", "{}", PRESSED), STATUS_INVALID);
	assert_int_equal(judge("{\"hits\": 10}", "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 3}"),
			 STATUS_INVALID);
	assert_contains(reason(0), "swapped in 3 pages, and it takes 512 to show pressure");
	make_plan(FILL READ "[pressure]\novercommit = 1");
	assert_int_equal(judge(ALL_HIT, "{}", PRESSED), STATUS_INVALID);
	assert_contains(reason(0), "not less than the workload's");
}

static void a_few_stray_swap_ins_prove_nothing(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(judge("{\"hits\": 10}", "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 300}"),
			 STATUS_INVALID);
}

#define HOT READ "--key-pattern R:H --hot-keys 25 --hot-reads "

static void a_host_that_keeps_the_hot_set_is_held_to_the_optimum_alone(void **state)
{
	make_plan(FILL HOT "100");
	assert_int_equal(
		judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 0, \"pgsteal\": 9000}"),
		STATUS_PASS);
	assert_int_equal(
		judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 0, \"pgsteal\": 90}"),
		STATUS_INVALID);
	assert_contains(reason(0), "the host evicted 90 pages");
	assert_int_equal(judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 0}"),
			 STATUS_INVALID);
	assert_contains(reason(0), "evictions could not be measured");
	assert_int_equal(
		judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 0, \"pswpin\": 0, \"pgsteal\": 9000}"),
		STATUS_INVALID);
	make_plan(FILL HOT "90");
	assert_int_equal(
		judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 131, \"pgsteal\": 9000}"),
		STATUS_PASS);
	assert_int_equal(
		judge(ALL_HIT, "{}", "{\"kvm_age_hva\": 1, \"pswpin\": 129, \"pgsteal\": 9000}"),
		STATUS_INVALID);
}

static void too_short_a_run_is_invalid_for_a_good_host_and_a_bad_one_alike(void **state)
{
	make_plan(FILL HOT "90");
	assert_int_equal(judge("{\"hits\": 10}", "{}",
			       "{\"kvm_age_hva\": 1, \"pswpin\": 9000, \"pgsteal\": 9000}"),
			 STATUS_INVALID);
	assert_contains(reason(0), "even a host that evicts at random would swap in only 39 pages");
}

static void major_faults_count_where_refaults_are_low_but_not_those_of_files(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(
		judge(ALL_HIT, "{}",
		      "{\"kvm_age_hva\": 1, \"workingset_refault_anon\": 900, \"pgmajfault\": 2500}"),
		STATUS_PASS);
	assert_int_equal(
		judge(ALL_HIT, "{}",
		      "{\"kvm_age_hva\": 1, \"workingset_refault_file\": 2400, \"pgmajfault\": 2500}"),
		STATUS_INVALID);
}

static void wrong_data_fails_even_without_pressure(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(
		judge("{\"hits\": 9, \"corrupt\": 1, \"corrupt_examples\": [\"key memtier-3: offset 9\"]}",
		      "{}", "{}"),
		STATUS_FAIL);
	assert_contains(reason(0), "key memtier-3: offset 9");
	assert_int_equal(judge("{\"hits\": 1000, \"errors\": 1}", "{}", PRESSED), STATUS_FAIL);
}

static void a_miss_fails_unless_evictions_explain_it(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(judge_misses(1, "{\"evictions\": 0}"), STATUS_FAIL);
	assert_contains(reason(0), "such as memtier-7");
	assert_int_equal(judge_misses(110, "{\"evictions\": 200}"), STATUS_PASS);
	assert_int_equal(judge_misses(110, "{\"evictions\": 2}"), STATUS_FAIL);
	assert_int_equal(judge_misses(1, NULL), STATUS_INVALID);
}

static void expiries_explain_misses_only_if_the_scenario_sets_them(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(judge_misses(100, "{\"evictions\": 0, \"get_expired\": 200}"),
			 STATUS_FAIL);
	make_plan(FILL "--expiry-range 1-9\n" READ);
	assert_int_equal(judge_misses(100, "{\"evictions\": 0, \"get_expired\": 200}"),
			 STATUS_PASS);
}

static void assert_unmeasured(const char *counters, const char *evidence, const char *complaint)
{
	assert_int_equal(judge(ALL_HIT, "{}", counters), STATUS_INVALID);
	assert_int_equal(result.verdict.reasons.count, 1);
	assert_contains(reason(0), complaint);
	list_for_each(it, &result.phases.items[0]->evidence) {
		assert_string_not_equal(it->name, evidence);
		assert_int_not_equal(it->value, 0);
	}
}

static void a_missing_reading_is_not_taken_for_zero(void **state)
{
	make_plan(FILL READ);
	assert_unmeasured("{\"pswpin\": 10000}", "aging",
			  "guest.kvm_age_hva could not be measured");
	assert_unmeasured("{\"kvm_age_hva\": null, \"pswpin\": 10000}", "aging",
			  "guest.kvm_age_hva could not be measured: it is unreadable");
	assert_unmeasured("{\"kvm_age_hva\": 1}", "swap_ins", "swap-ins could not be measured");
	assert_unmeasured("{\"kvm_age_hva\": 1, \"pswpin\": null, \"pgmajfault\": null}",
			  "swap_ins", "swap-ins could not be measured");
}

static void stats_without_evictions_cannot_fail_a_miss(void **state)
{
	make_plan(FILL READ);
	assert_int_equal(judge_misses(1, "{\"get_expired\": 0}"), STATUS_INVALID);
	assert_contains(reason(0), "memcached could not be asked why");
	assert_int_equal(judge_misses(0, "{\"get_expired\": 0}"), STATUS_PASS);
}

RUN_TESTS(T(a_host_that_keeps_the_hot_set_is_held_to_the_optimum_alone),
	  T(too_short_a_run_is_invalid_for_a_good_host_and_a_bad_one_alike),
	  T(a_missing_reading_is_not_taken_for_zero), T(stats_without_evictions_cannot_fail_a_miss),
	  T(each_piece_of_evidence_is_needed), T(a_few_stray_swap_ins_prove_nothing),
	  T(major_faults_count_where_refaults_are_low_but_not_those_of_files),
	  T(wrong_data_fails_even_without_pressure), T(a_miss_fails_unless_evictions_explain_it),
	  T(expiries_explain_misses_only_if_the_scenario_sets_them))
