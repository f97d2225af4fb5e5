// SPDX-License-Identifier: MIT
/* Tests what a plan does about a large host that is not emulated. */
#include "check/stress-scenario.h"
#include "check/stress.h"
#include "plan/qemu-command.h"
#include "tests/unit/planned.h"

static void a_node_is_never_left_too_little_for_the_host_itself(void **state)
{
	reset_facts();
	assert_int_equal(replan(FILL READ "[pressure]\nby = node"), -1);
	assert_contains(err.text, "pressure.by: it would leave all of node 0 only");
	assert_contains(err.text, "needs 279M");
	facts.runs_on = RUNS_ON_EMULATOR;
	assert_int_equal(replan(FILL READ "[pressure]\nby = node"), 0);
}

static void ksm_may_not_merge_the_guests_pages(void **state)
{
	auto_strv struct strv argv = {};

	make_plan(FILL READ);
	qemu_guest_command(&argv, &plan, plan.places, (struct boot_files){ "k", "i" });
	assert_true(strv_contains(&argv, "mem-merge=off"));
}

static void only_an_emulated_guest_has_fewer_serial_ports(void **state)
{
	auto_strv struct strv real = {}, emulated = {};

	make_plan(FILL READ);
	qemu_guest_command(&real, &plan, plan.places, (struct boot_files){ "k", "i" });
	assert_true(strv_contains(&real, "virtio-serial-pci"));
	facts.runs_on = RUNS_ON_EMULATOR;
	qemu_guest_command(&emulated, &plan, plan.places, (struct boot_files){ "k", "i" });
	assert_true(strv_contains(&emulated, "virtio-serial-pci,max_ports=4"));
}

/* Half of the pages go out at first, and every second access then replaces one. */
static void the_plan_says_how_much_is_written_to_swap(void **state)
{
	make_plan("[guest]\nkind = bare\nmemory = 1G\n[phase w]\ntouch = write\n"
		  "[phase r]\ntouch = read --random --count 1048576");
	assert_int_equal(plan.swap_writes, 512 * MIB + 2 * GIB);
	assert_false(warns("wears"));
	make_plan("[guest]\nkind = bare\nmemory = 1G\n[phase w]\ntouch = write\n"
		  "[phase r]\ntouch = read --random --count 1073741824");
	assert_true(warns("will write 2T or more to swap"));
}

static void vcpus_that_the_load_cannot_keep_busy_are_named(void **state)
{
	make_plan(FILL READ "[guest]\nvcpus = 8");
	assert_true(warns("phase read can keep only 2 of the 8 vCPUs busy"));
}

static void a_slab_page_takes_one_more_of_the_guests_largest_pages(void **state)
{
	const char *text = "[phase fill]\nload = -t1 -c1 --ratio 1:0 --key-pattern P:P -n allkeys"
			   " -d 32000 --key-maximum 1000000\n" READ;

	published_facts(&facts);
	assert_int_equal(replan(text), 0);
	assert_true(plan.guest_memory > plan.work.footprint / 16 * 17 + 192 * MIB);
}

static void plan_stress(void)
{
	assert_int_equal(
		replan(stress_scenario(&(struct run_spec){ &stress_task, .native = true })), 0);
	plan_free(&plan);
	assert_int_equal(stress_scenario_fit(&scenario, &facts, &err), 0);
	/* The launcher in a lab would be given them, and refuse them. */
	assert_int_equal(scenario.overrides.count, 0);
	assert_int_equal(plan_make(&plan, &scenario, &facts, &err), 0);
}

static void on_hardware_the_checks_hot_set_is_twice_the_tlb(void **state)
{
	for (const struct arch *const *arch = arches; *arch; arch++) {
		published_facts(&facts);
		facts.arch = *arch;
		facts.page_size = (*arch)->lab.page_size;
		plan_stress();
		assert_true(range_size(load_at(2)->flags.keys) * 32000 >=
			    2 * (*arch)->tlb_entries * facts.page_size);
		assert_int_equal(phase_at(1)->requests, 5 * range_size(load_at(2)->flags.keys));
	}
	facts.runs_on = RUNS_ON_EMULATOR;
	plan_stress();
	assert_int_equal(range_size(load_at(2)->flags.keys), 200);
}

RUN_TESTS(T(a_node_is_never_left_too_little_for_the_host_itself),
	  T(ksm_may_not_merge_the_guests_pages), T(only_an_emulated_guest_has_fewer_serial_ports),
	  T(the_plan_says_how_much_is_written_to_swap),
	  T(vcpus_that_the_load_cannot_keep_busy_are_named),
	  T(a_slab_page_takes_one_more_of_the_guests_largest_pages),
	  T(on_hardware_the_checks_hot_set_is_twice_the_tlb))
