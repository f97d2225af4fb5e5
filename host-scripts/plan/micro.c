// SPDX-License-Identifier: MIT
#include "plan/micro.h"

#include <inttypes.h>

#include "common/units.h"

char *phase_program_path(const struct scenario_phase *phase, const char *program)
{
	return xasprintf(PHASE_FOLDER "%s/%s", phase->name, basename(program));
}

static void set_count(struct phase *phase, const char *flag, uint64_t count)
{
	auto_free char *value = xasprintf("%" PRIu64, count);
	struct error checked_already;

	micro_args_set(&phase->argv, flag, value);
	micro_options_parse(&phase->micro, phase->argv.items + 1, &checked_already);
}

static int plan_program(struct phase *phase, const struct scenario_phase *written,
			const struct strv *words, struct error *err)
{
	auto_free char *path = phase_program_path(written, strv_first(words) ?: "");

	strv_add(&phase->argv, "exec");
	if (written->timeout)
		set_count(phase, "runtime", written->timeout);
	strv_add(&phase->argv, "--");
	for (size_t i = 0; i < words->count; i++)
		strv_add(&phase->argv, i || phase->on_host ? words->items[i] : path);
	phase->footprint = written->footprint;
	return micro_options_parse(&phase->micro, phase->argv.items + 1, err);
}

static uint64_t count_cpus(const struct facts *facts)
{
	uint64_t cpus = 0;

	for (size_t i = 0; i < facts->node_count; i++)
		cpus += idset_count(&facts->nodes[i].cpus);
	return cpus;
}

static int plan_micro(struct plan *plan, struct phase *phase, const struct strv *words,
		      struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	struct micro_options *micro = &phase->micro;

	strv_concat(&phase->argv, words);
	if (micro_options_parse(micro, phase->argv.items + 1, err))
		return -1;
	if (micro->json || micro->help || micro->version || micro->kind == MICRO_EXEC)
		return error_usage(
			err,
			"--json, --help and --version do not work here, and exec is a key of its own");
	if (!micro->threads && micro_takes(micro, "threads"))
		set_count(phase, "threads",
			  phase->on_host ? count_cpus(plan->facts) : scenario->guest.vcpus);
	if (scenario->duration && micro_takes(micro, "runtime"))
		set_count(phase, "runtime", scenario->duration);
	if (micro_options_parse(micro, phase->argv.items + 1, err))
		return -1;
	phase->footprint = micro_memory(micro);
	return 0;
}

int plan_micro_phase(struct plan *plan, struct phase *phase, const struct scenario_phase *written,
		     const struct strv *words, struct error *err)
{
	const struct scenario *scenario = plan->scenario;
	enum micro_kind kind;

	strv_add(&phase->argv, "kvmpress-micro");
	if (*written->exec ? plan_program(phase, written, words, err) :
			     plan_micro(plan, phase, words, err))
		return -1;
	kind = phase->micro.kind;
	if (scenario->duration && kind != MICRO_CHASE)
		strv_addf(&plan->warnings,
			  "phase %s ends when its work is done, and not by the duration",
			  phase->name);
	phase->measured = true;
	/* The others read back no anonymous memory. Beside guests, the host has no limit. */
	phase->pressed = pressure_is_asked(scenario) && phase->footprint && kind != MICRO_OS &&
			 kind != MICRO_TRUNCATE && phase->on_host == !scenario->guest.count;
	return 0;
}

int plan_micro_sizes(struct plan *plan, struct error *err)
{
	uint64_t cache = plan->footprint;

	plan->guest_demand = cache;
	plan->scratch_size = GIB;
	for_each_phase(phase, plan) {
		if (phase->is_load)
			continue;
		if (phase->on_host)
			plan->host_demand = MAX(plan->host_demand, phase->footprint);
		else
			plan->guest_demand = MAX(plan->guest_demand, cache + phase->footprint);
		if (phase->pressed)
			plan->footprint = MAX(plan->footprint, phase->footprint);
		if (phase->micro.kind == MICRO_OS)
			plan->scratch_size = MAX(plan->scratch_size, GIB + phase->footprint);
	}
	if (plan->footprint || !pressure_is_asked(plan->scenario))
		return 0;
	error_usage(
		err,
		"no phase can show pressure: that takes a load, chase, anon-wx-rand-mt, or a program with a footprint");
	error_fix(err, "--set pressure.by=none, under which pressure.limit still holds");
	return scenario_blame(plan->scenario, "pressure.by", err);
}
