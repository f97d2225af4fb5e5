// SPDX-License-Identifier: MIT
/* Tests the sizes and the command lines that a plan derives from a scenario. */
#include <inttypes.h>

#include "plan/lab-plan.h"
#include "tests/unit/planned.h"

static const char *last_word(const struct strv *argv)
{
	return argv->items[argv->count - 1];
}

static double swap_ins_per_hit(size_t index)
{
	return expect_swap_ins_per_hit(phase_at(index), plan.work.limit, facts.page_size);
}

static void assert_refused(const char *text, const char *complaint)
{
	reset_facts();
	assert_int_equal(replan(text), -1);
	assert_int_equal(err.status, STATUS_USAGE);
	assert_contains(err.text, complaint);
}

static void the_limit_follows_from_the_footprint(void **state)
{
	make_plan(FILL READ "[pressure]\novercommit = 4");
	assert_int_equal(plan.work.footprint, 67 * MIB + 512 * KIB);
	assert_int_equal(plan.work.limit, plan.work.footprint / 4);
	assert_near(swap_ins_per_hit(1), 32000.0 / 4096 * 0.75, 1e-6);
	assert_false(phase_at(0)->measured);
	assert_int_equal(plan.work.warnings.count, 0);

	facts.page_size = 64 * KIB;
	assert_int_equal(replan(FILL READ "[pressure]\novercommit = 7"), 0);
	assert_int_equal(plan.work.limit % facts.page_size, 0);
	assert_near(swap_ins_per_hit(1), 6.0 / 7, 0.01);
}

static void a_skewed_or_shared_load_expects_fewer_swap_ins(void **state)
{
	const double uniform = 32000.0 / 4096 / 2;

	make_plan(FILL READ "--key-pattern R:H");
	assert_near(swap_ins_per_hit(1), 2 * uniform * 0.1 * (0.5 / 0.9), 1e-6);
	make_plan(FILL READ "--key-pattern R:G");
	assert_near(swap_ins_per_hit(1), 2 * uniform * 0.1313, 0.01);
	make_plan(FILL READ "--key-pattern R:Z");
	assert_near(swap_ins_per_hit(1), 2 * uniform * 0.0847, 0.02);
	make_plan(FILL READ "-c 4");
	assert_near(swap_ins_per_hit(1), uniform / 4, 1e-6);
	make_plan(FILL READ "-c 4 --distinct-client-seed");
	assert_near(swap_ins_per_hit(1), uniform, 1e-6);
	make_plan(FILL READ "--key-maximum 500");
	assert_near(swap_ins_per_hit(1), 0, 0);
}

static void a_rewrite_adds_nothing_and_new_keys_do(void **state)
{
	const char *again =
		"[phase again]\nload = -t1 -c1 --ratio 1:0 --key-pattern S:S -n allkeys -d 32000";
	auto_free char *same = xasprintf(FILL "%s" KEYS "\n" READ, again);
	auto_free char *more =
		xasprintf(FILL "%s --key-minimum 1001 --key-maximum 3000\n" READ, again);

	make_plan(same);
	assert_int_equal(plan.work.footprint, 67 * MIB + 512 * KIB);
	make_plan(more);
	assert_int_equal(plan.work.footprint, 100 * MIB + 512 * KIB);
	assert_string_equal(last_word(&phase_at(2)->argv), "--stored-keys=1-3000");
}

static void only_keys_that_are_sure_to_be_stored_must_hit(void **state)
{
	static const char *const unsure[] = { "-n 1999", "--key-pattern R:R", "--ratio 1:1",
					      "--key-prefix other" };

	make_plan(FILL "-t 3\n" READ "--key-maximum 4000");
	assert_int_equal(load_at(1)->stored_keys, 2000);
	assert_true(warns("their misses are not judged"));
	for (size_t i = 0; i < ARRAY_SIZE(unsure); i++) {
		auto_free char *text = xasprintf(FILL "%s\n" READ, unsure[i]);

		make_plan(text);
		assert_int_equal(load_at(1)->stored_keys, 0);
	}
}

static void contradictions_are_refused(void **state)
{
	assert_refused(FILL READ "[guest]\nmemory = 100M",
		       "t.ini:6: guest.memory: 100M cannot hold the 67.8M");
	assert_refused(FILL READ "[host]\nswap_size = 10M", "host.swap_size: 10M is too small");
	assert_refused(FILL READ "[memcached]\nargs = -I 16k", "below the largest item");
	assert_refused(FILL READ "[memcached]\nargs = -d", "drop -d");
	assert_refused(FILL READ "[guest]\nnodes = 1", "no node 1");
	assert_refused(FILL READ "--key-minimum 3000",
		       "t.ini:4: phase.read.load: --key-minimum 3000 is above");
	assert_refused(FILL READ "--json-out-file x", "lost with the guest");
	assert_refused(FILL READ "-t ${vcpus}", "the only variable");
	assert_refused(FILL "--key-maximum 4000000000000000000", "more than 1024T");
}

static void existing_disk_swap_is_used_where_it_suffices(void **state)
{
	make_plan(FILL READ);
	assert_null(plan.swap.folder);

	facts.swaps[0].used = facts.swaps[0].size - MIB;
	assert_int_equal(replan(FILL READ), 0);
	assert_string_equal(plan.swap.folder, STATE_FOLDER);
	assert_true(plan.swap.file_size >= plan.guest_memory - plan.work.limit);
	assert_int_equal(replan(FILL READ "[host]\nswap = keep"), 0);
	assert_null(plan.swap.folder);
	assert_true(warns("only 1M of swap is free"));
}

static void compressed_swap_is_warned_of(void **state)
{
	reset_facts();
	facts.swaps[1] = (struct swap_area){ "/dev/zram0", true, 8 * GIB, 0, 100 };
	facts.swap_count = 2;
	facts.zswap = true;
	assert_int_equal(replan(FILL READ), 0);
	assert_true(warns("/dev/zram0 is zram"));
	assert_true(warns("zswap is on"));

	facts.swaps[0] = facts.swaps[1];
	facts.swap_count = 1;
	assert_int_equal(replan(FILL READ), 0);
	assert_non_null(plan.swap.folder);
}

static void a_duration_replaces_the_count_and_warms_up_on_other_keys(void **state)
{
	make_plan(FILL READ "[scenario]\nduration = 50");
	assert_int_equal(phase_at(0)->requests, 2000);
	assert_null(phase_at(0)->warm_up);
	assert_int_equal(load_at(1)->flags.test_time, 50);
	assert_true(strv_contains(&phase_at(1)->warm_up->argv, "--test-time=10"));
	assert_true(strv_contains(&phase_at(1)->warm_up->argv, "--randomize"));
	assert_true(strv_contains(&phase_at(1)->warm_up->argv, "--stored-keys=1-2000"));
	make_plan(FILL READ "--key-pattern P:P\n[scenario]\nduration = 9h");
	assert_int_equal(phase_at(1)->warm_up->seconds, 600);
	assert_true(strv_contains(&phase_at(1)->warm_up->argv, "--key-pattern=R:R"));
}

static void a_flag_is_replaced_however_it_is_spelt(void **state)
{
	auto_strv struct strv args = {};

	strv_split(
		&args,
		"memtier_benchmark -n 1 -n2 -Rn 3 -Rn4 --req 5 --requests=6 --key-prefix -n -t 7",
		&err);
	load_args_set(&args, "requests", "8");
	assert_text(strv_join(&args), "memtier_benchmark -R -R --key-prefix -n -t 7 --requests=8");
}

static void the_request_timeout_follows_the_guests_unless_the_user_gives_one(void **state)
{
	make_plan(FILL READ);
	strv_for_each(word, &phase_at(1)->argv)
		assert_null(strstr(word, "--request-timeout"));
	make_plan(FILL READ "[guest]\ntimeout = 20");
	assert_true(strv_contains(&phase_at(0)->argv, "--request-timeout=80"));
	assert_int_equal(load_at(1)->flags.request_timeout, 80);
	make_plan(FILL READ "[guest]\ntimeout = 300");
	assert_int_equal(load_at(1)->flags.request_timeout, 600);
	make_plan(FILL READ "--request-timeout 7\n[guest]\ntimeout = 300");
	assert_int_equal(load_at(0)->flags.request_timeout, 600);
	assert_int_equal(load_at(1)->flags.request_timeout, 7);
}

/* The kernel uses only whole pages of it, and they may be of 64K. */
static void the_labs_swap_disk_holds_the_planned_swap_after_its_header(void **state)
{
	static const uint64_t sizes[] = { GIB, GIB + 4 * KIB, GIB + 63 * KIB };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		auto_free char *text =
			xasprintf(FILL READ "[host]\nswap_size = %" PRIu64 "K", sizes[i] / KIB);
		uint64_t pages;

		make_plan(text);
		plan_free(&plan);
		assert_int_equal(
			plan_make_for_lab(&plan, &scenario, arch_find("x86_64"), 0, &facts, &err),
			0);
		pages = lab_swap_size(&plan) / (64 * KIB);
		assert_in_range((pages - 1) * 64 * KIB, sizes[i], sizes[i] + 64 * KIB - 1);
	}
}

RUN_TESTS(T(the_request_timeout_follows_the_guests_unless_the_user_gives_one),
	  T(the_labs_swap_disk_holds_the_planned_swap_after_its_header),
	  T(the_limit_follows_from_the_footprint),
	  T(a_skewed_or_shared_load_expects_fewer_swap_ins),
	  T(a_rewrite_adds_nothing_and_new_keys_do),
	  T(only_keys_that_are_sure_to_be_stored_must_hit), T(contradictions_are_refused),
	  T(existing_disk_swap_is_used_where_it_suffices), T(compressed_swap_is_warned_of),
	  T(a_duration_replaces_the_count_and_warms_up_on_other_keys),
	  T(a_flag_is_replaced_however_it_is_spelt))
