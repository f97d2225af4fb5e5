// SPDX-License-Identifier: MIT
/* Plans a run, has it carried out here or in the lab, and keeps its record. */
#include "launch/execute.h"

#include "common/clock.h"
#include "common/message.h"
#include "driver/drivers.h"
#include "host/host.h"
#include "launch/explain.h"
#include "launch/lab-run.h"
#include "launch/native.h"
#include "launch/relay.h"
#include "plan/plan-text.h"
#include "result/checks.h"
#include "scenario/variants.h"
#include "support/interrupt.h"

static void record_scenario(struct record *record, const struct scenario *scenario)
{
	struct result_scenario *about = &record->result.scenario;

	about->name = xstrdup(scenario->name);
	replace_string(&about->variant, variant_chosen(scenario) ? scenario->variant : NULL);
	list_for_each(setting, &scenario->settings)
		list_get(&about->settings, setting->key)->text = xstrdup(setting->value);
	strv_concat(&about->overrides, &scenario->overrides);
	strv_concat(&about->fit_changes, &scenario->fit_changes);
	record->result.fitted = scenario_is_fitted(scenario);
	strv_for_each(change, &scenario->fit_changes)
		progress_note(&record->progress, "fitted: %s", change);
	record_append(record, FILE_SCENARIO, scenario->text);
}

/* The lab's architecture and kernel are spelt out, as another machine has other defaults. */
static void record_command(struct result *result, const struct setup *setup)
{
	struct run_spec spec = *setup->spec;

	spec.scenario = spec.label = NULL;
	spec.arch = spec.native ? NULL : setup->order.arch->name;
	spec.kernel = spec.image ? NULL : setup->order.lab_kernel;
	spec_to_arguments(&spec, &result->scenario.command);
}

static void describe_plan(json_t *about, const struct plan *plan)
{
	const struct scenario *scenario = plan->scenario;
	const struct aging_driver *driver = driver_of(scenario);
	const struct workplan *work = &plan->work;
	auto_free char *swap = plan_describe_swap(plan);

	json_set_text(about, "by", scenario->pressure.by);
	if (work->limit) {
		json_set_text(about, "knob",
			      pressure_is_by_node(scenario) ? NULL : scenario->pressure.knob);
		json_set_count(about, "limit_bytes", work->limit);
	}
	if (work->footprint)
		json_set_count(about, "footprint_bytes", work->footprint);
	if (pressure_is_asked(scenario))
		json_set_real(about, "overcommit", (double)work->footprint / (double)work->limit);
	if (scenario->guest.count)
		json_set_count(about, "guest_memory_bytes", plan->guest_memory);
	json_set_text(about, "swap", swap);
	json_set_text(about, "aging", driver ? driver->name : "none");
}

static void add_checks(struct result *result, const struct strv *names)
{
	const struct named_text *required = list_find(&result->scenario.settings, REQUIRE_CHECK);

	strv_for_each(name, names)
		checks_add(result, name);
	if (names->count && required && *required->text)
		checks_add(result, REQUIRE_CHECK);
}

static int carry_out(const struct run_spec *spec, struct record *record, struct error *err)
{
	auto_setup struct setup *setup = setup_load(spec, err);
	struct result *result = &record->result;
	bool broke;

	interrupt_catch();
	/* Before the plan, because what a killed run left would count among the facts. */
	if (!setup || (spec->native && !geteuid() && host_recover(&record->progress, err)) ||
	    setup_plan(setup, err))
		return -1;
	record_scenario(record, &setup->scenario);
	record_command(result, setup);
	describe_plan(result->plan, &setup->plan);
	replace_string(&result->label, spec->label ?: result->scenario.variant);
	replace_string(&result->sweep, spec->sweep);
	add_checks(result, &setup->checks);
	record->refused_skips = spec_refused_skips(spec);
	broke = (spec->native ? run_native : run_in_lab)(setup, record, err);
	progress_end(&record->progress);
	if (broke && err->status == STATUS_USAGE)
		return -1;
	if (broke)
		verdict_add_error(&result->verdict, err);
	return 0;
}

static void finish(struct record *record)
{
	struct result *result = &record->result;
	struct error err;

	if (result->verdict.status == STATUS_PASS && record_check(record, &err))
		verdict_add_error(&result->verdict, &err);
	checks_close(result);
	result->finished = true;
	if (record_save(record, &err))
		verdict_add_error(&result->verdict, &err);
	checks_close(result);
}

static void store_steps(struct record *record)
{
	list_for_each(check, &record->result.checks) {
		auto_free char *name = xasprintf("%s" STEPS_SUFFIX, check->name);

		/* The names come from the lab, which runs a kernel that is under suspicion. */
		if (check->steps && !strchr(name, '/'))
			record_append(record, name, check->steps);
	}
}

int run_into_folder(const struct run_spec *spec, struct folder *folder, struct error *err)
{
	struct result *result = &folder->record.result;
	uint64_t start = clock_ns();

	if (carry_out(spec, &folder->record, err))
		return -1;
	if (spec->task->follow_up)
		spec->task->follow_up(spec, folder);
	store_steps(&folder->record);
	result->seconds = number_count((uint64_t)seconds_since(start));
	if (interrupt_signal())
		verdict_add(&result->verdict, STATUS_INTERRUPTED, "the launcher got SIG%s",
			    sigabbrev_np(interrupt_signal()));
	checks_close(result);
	if (result->verdict.status == STATUS_FAIL && !spec->task->interactive)
		result->repeat = explain_how_to_repeat(spec, result, folder->path);
	finish(&folder->record);
	return 0;
}

int run_for_outside(const struct task *task, const char *path, struct error *err)
{
	auto_json json_t *json = json_load_file(path, 0, NULL);
	struct run_spec spec = { task };
	struct relay relay;
	int code = -1;

	relay_init(&relay, report_fd_claim());
	if (relay.fd < 0) {
		error_usage(err, "this command is only for the lab's own use (try kvmpress run)");
	} else if (!schema_read(&spec_schema, &spec, json, err) &&
		   !carry_out(&spec, &relay.record, err)) {
		finish(&relay.record);
		code = relay.record.result.verdict.status;
	}
	result_free(&relay.record.result);
	spec_free(&spec);
	return code;
}
