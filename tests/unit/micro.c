// SPDX-License-Identifier: MIT
/* Tests kvmpress-micro's cycle of pointers, and how its phases are planned and judged. */
#include "workload/micro/micro.h"
#include "loadgen/micro/cycle.h"
#include "scenario/variants.h"
#include "tests/unit/job.h"
#include "tests/unit/planned.h"

#define CHASE "[phase c]\nmicro = chase --size 1G\n"
#define VARIANTS CHASE "[variant a]\nguest.vcpus = 4\n[variant b]\nlab.append = x=1\n"

static void the_pointers_form_one_cycle_that_has_no_stride(void **state)
{
	for (uint64_t lines = 64; lines < 70000; lines = lines * 3 / 2 + 1) {
		auto_free char *region = xcalloc(lines, CYCLE_LINE);
		struct cycle cycle = cycle_in(region, lines * CYCLE_LINE);
		uint64_t length = 0, repeats = 0;
		ptrdiff_t stride = 0;
		char *at = region;

		cycle_link(&cycle, 0, cycle.lines);
		do {
			char *next = cycle_follow(at, 1);

			repeats += next - at == stride;
			stride = next - at;
			at = next;
		} while (++length <= lines && at != region);
		assert_int_equal(length, lines);
		assert_true(repeats < 8 + lines / 100);
	}
}

static void only_a_scenario_that_names_pressure_must_show_it(void **state)
{
	make_plan(CHASE);
	assert_true(phase_at(0)->measured && !phase_at(0)->under_pressure && !plan.work.limit);
	assert_true(plan.guest_memory > GIB);
	make_plan(CHASE "[pressure]\novercommit = 4\n");
	assert_true(phase_at(0)->under_pressure);
	assert_int_equal(plan.work.limit, 256 * MIB);
	assert_int_equal(replan("[phase p]\nexec = true\n[pressure]\nlimit = 1G\n"), -1);
	assert_contains(err.text, "no phase can show pressure");
}

static void a_workload_that_is_not_exec_takes_no_program(void **state)
{
	reset_facts();
	assert_int_equal(replan("[phase p]\nmicro = anon-wx-rand-mt -- true\n"), -1);
	assert_contains(err.text, "t.ini:2: phase.p.micro: exec, and no other");
}

static enum status verdict_on(const char *report)
{
	auto_job struct job job = job_new(phase_at(0));
	struct phase_result *about;
	struct result result;
	enum status status;

	result_init(&result);
	about = add_phase_result(&result, "c");
	assert_int_equal(job_report(&job, "totals", json_loads(report, 0, NULL), &err), 0);
	micro_workload.judge_work(&job, &result.verdict, &about->work);
	status = result.verdict.status;
	result_free(&result);
	return status;
}

#define EVIDENCE(value)                                                         \
	"{\"evidence\":[{\"name\":\"loads\",\"unit\":\"ops\",\"value\":" #value \
	",\"relation\":\">=\",\"bound\":9,\"holds\":true}]}"

static void work_without_evidence_is_invalid(void **state)
{
	make_plan(CHASE);
	assert_int_equal(verdict_on(EVIDENCE(9)), STATUS_PASS);
	assert_int_equal(verdict_on(EVIDENCE(8)), STATUS_INVALID);
	assert_int_equal(verdict_on("{}"), STATUS_INVALID);
}

/* A job may still be judged after a report of it was refused. */
static void nothing_is_kept_of_totals_that_are_refused(void **state)
{
	const char *totals = "{\"evidence\":[{\"name\":\"loads\"}]}";
	auto_job struct job job = job_new(&(struct phase){ "c", &micro_workload });
	const struct micro_report *report = job.own;

	assert_int_equal(job_report(&job, "totals", json_loads(totals, 0, NULL), &err), -1);
	assert_int_equal(report->evidence.count, 0);
}

static void a_phase_on_the_host_takes_no_guest_and_is_fitted_in_rounds(void **state)
{
	make_plan("[phase a]\nwhere = host\nmicro = anon-wx-rand-mt --size 1G\n");
	assert_int_equal(scenario.guest.count, 0);
	assert_int_equal(micro_of(phase_at(0))->threads, 92);
	assert_int_equal(replan("[phase t]\nwhere = host\nmicro = truncate --size 2T\n"), -1);
	assert_int_equal(err.status, STATUS_SKIP);
	make_plan(
		"[scenario]\nfit = shrink\n[phase t]\nwhere = host\nmicro = truncate --size 2T\n");
	assert_int_equal(micro_of(phase_at(0))->size, 2048 * GIB);
	assert_true(micro_of(phase_at(0))->unit < 256 * GIB);
}

static void a_variant_sets_its_keys_and_may_need_a_reboot(void **state)
{
	make_plan(VARIANTS "[scenario]\nvariant = A\n");
	assert_int_equal(scenario.guest.vcpus, 4);
	assert_int_equal(variant_check_native(&scenario, "quiet", &err), 0);
	make_plan(VARIANTS "[scenario]\nvariant = b\n");
	assert_int_equal(scenario.guest.vcpus, 1);
	assert_int_equal(variant_check_native(&scenario, "quiet x=1", &err), 0);
	assert_int_equal(variant_check_native(&scenario, "quiet x=10", &err), -1);
	assert_int_equal(err.status, STATUS_SKIP);
}

RUN_TESTS(T(the_pointers_form_one_cycle_that_has_no_stride),
	  T(only_a_scenario_that_names_pressure_must_show_it),
	  T(a_workload_that_is_not_exec_takes_no_program), T(work_without_evidence_is_invalid),
	  T(nothing_is_kept_of_totals_that_are_refused),
	  T(a_phase_on_the_host_takes_no_guest_and_is_fitted_in_rounds),
	  T(a_variant_sets_its_keys_and_may_need_a_reboot))
