// SPDX-License-Identifier: MIT
/* Tests how --fit resizes a scenario for a machine. */
#include "plan/lab-plan.h"
#include "tests/unit/planned.h"

#define FIT "[scenario]\nfit = shrink\n"
#define STORE "-t8 -c2 --ratio 1:0 --key-pattern P:P -d 4000 "

static void fit_to_lab(const char *text)
{
	struct scenario plain;

	assert_int_equal(
		scenario_parse(&plain, scenario_rules(), "t.ini", FILL, &(struct strv){}, &err), 0);
	assert_int_equal(lab_facts(&facts, &plain, arch_find("x86_64"), 0, &err), 0);
	scenario_free(&plain);
	assert_int_equal(replan(text), 0);
}

static void what_fits_already_only_gains_verify(void **state)
{
	make_plan(FIT FILL READ);
	assert_int_equal(scenario.fit_changes.count, 2);
	assert_string_equal(scenario.fit_changes.items[1], "phase read: --verify is added");
	assert_int_equal(phase_at(1)->requests, 1000);
}

static void ranges_that_met_still_do_and_fills_stay_whole(void **state)
{
	fit_to_lab(
		FIT
		"[guest]\nvcpus = 8\ncount = 64\nnodes = 3\npin = vcpu\nmemory = 90G\n"
		"[phase a]\nload = " STORE "--key-minimum 7 --key-maximum 8000006 -n 500000\n"
		"[phase b]\nload = " STORE
		"--key-minimum 8000007 --key-maximum 12345678 -n allkeys\n"
		"[phase read]\nload = --ratio 0:1 --key-pattern G:G --key-median 9000000 --key-stddev 1000000"
		" --key-minimum 7 --key-maximum 12345678 --test-time 3600");
	assert_int_equal(scenario.guest.count, 2);
	assert_near(plan.work.footprint, 48 * MIB, 0.05);
	assert_int_equal(load_at(1)->flags.keys.min, load_at(0)->flags.keys.max + 1);
	assert_int_equal(load_at(2)->stored_keys, range_size(load_at(2)->flags.keys));
	assert_near(load_at(2)->flags.key_median / (double)load_at(2)->flags.keys.max, 0.729, 0.01);
	assert_int_equal(load_at(0)->flags.threads, 1);
	assert_int_equal(load_at(2)->flags.test_time, 10);
	assert_true(strv_contains(&scenario.fit_changes, "guest.nodes: 3 -> auto"));
	assert_true(strv_contains(&scenario.fit_changes, "guest.pin: vcpu -> node"));
}

static void two_kernels_that_leave_different_room_get_one_workload(void **state)
{
	const char *text = FIT FILL "--key-maximum 9000000\n" READ "--key-maximum 9000000";
	uint64_t footprint;

	reset_facts();
	facts.nodes[0] = make_node(0, "0-7", 64300 * MIB);
	assert_int_equal(replan(text), 0);
	footprint = plan.work.footprint;
	assert_true(plan.work.limit < facts.nodes[0].available);
	facts.nodes[0] = make_node(0, "0-7", 64100 * MIB);
	assert_int_equal(replan(text), 0);
	assert_int_equal(plan.work.footprint, footprint);
}

RUN_TESTS(T(what_fits_already_only_gains_verify), T(ranges_that_met_still_do_and_fills_stay_whole),
	  T(two_kernels_that_leave_different_room_get_one_workload))
