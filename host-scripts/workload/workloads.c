// SPDX-License-Identifier: MIT
/* The table of workloads. Add a row for a new one. */
#include "workload/workloads.h"

#include "scenario/keys.h"
#include "workload/guest-lines.h"

extern const struct workload load_workload, micro_workload, exec_workload, touch_workload,
	cost_workload;

const struct workload *const workloads[] = { &load_workload,  &micro_workload, &exec_workload,
					     &touch_workload, &cost_workload,  NULL };

static int choose_workload(const struct scenario *scenario, struct scenario_phase *phase,
			   struct error *err)
{
	auto_text struct text choices = {};
	size_t found = 0;

	for (size_t i = 0; workloads[i]; i++) {
		const char *name = workload_name(workloads[i]),
			   *joint = workloads[i + 1] ? ", " : " or ";
		auto_free char *key = xasprintf("phase.%s.%s", phase->name, name);

		text_addf(&choices, "%s%s = %s", i ? joint : "", name, workloads[i]->value);
		if (*scenario_value(scenario, key)) {
			phase->command = list_find(&scenario->settings, key);
			phase->workload = workloads[i]->choose ?
						  workloads[i]->choose(phase->command->value) :
						  workloads[i];
			found++;
		}
	}
	if (found == 1)
		return 0;
	return error_usage(err, "%s: [phase %s] needs %s, and only one of them", scenario->file,
			   phase->name, choices.data);
}

static int check_keys(const struct scenario *scenario, const struct scenario_phase *phase,
		      struct error *err)
{
	auto_free char *key = NULL;

	if (phase->workload->guest_only && phase_is_on_host(phase)) {
		key = xasprintf("phase.%s.where", phase->name);
		error_usage(err, "%s", phase->workload->guest_only);
	} else if (!phase_is_on_host(phase) &&
		   phase->workload->for_bare_guests != scenario_is_bare(scenario)) {
		key = xstrdup(scenario_overrides(scenario, "guest.kind") ? "guest.kind" :
									   phase->command->key);
		error_usage(
			err,
			scenario_is_bare(scenario) ?
				"a bare guest runs no program; use touch, or guest.kind = linux" :
				"this needs a bare guest; set guest.kind = bare");
	} else if (!phase->workload->sized_by_user && (phase->footprint || phase->timeout)) {
		key = xasprintf("phase.%s.%s", phase->name,
				phase->footprint ? "footprint" : "timeout");
		error_usage(err, "this is only for a phase with exec; drop it");
	} else if (!phase->workload->has_own_pressure &&
		   (phase->lru_gen || phase->pressure || phase->overcommit)) {
		key = xasprintf("phase.%s.%s", phase->name,
				phase->lru_gen	? "lru_gen" :
				phase->pressure ? "pressure" :
						  "overcommit");
		error_usage(err,
			    "only a phase that counts refaults can have its own; set it in [%s]",
			    phase->lru_gen ? "host" : "pressure");
	}
	return key ? scenario_blame(scenario, key, err) : 0;
}

int workloads_assign(struct scenario *scenario, struct error *err)
{
	bool pressure = scenario_sets(scenario, "pressure.by") ||
			scenario_sets(scenario, "pressure.limit") ||
			scenario_sets(scenario, "pressure.overcommit");

	for (size_t i = 0; i < scenario->phase_count; i++) {
		struct scenario_phase *phase = &scenario->phases[i];

		if (choose_workload(scenario, phase, err) || check_keys(scenario, phase, err))
			return -1;
		pressure |= phase->workload->pressure_is_default;
	}
	if (!pressure)
		scenario->pressure.by = "none";
	return guest_lines_check(scenario, err);
}

static int add_up_sizes(struct workplan *work, struct error *err)
{
	const struct scenario *scenario = work->scenario;
	uint64_t server = work->server.footprint + work->server.slack;

	work->footprint = work->server.footprint;
	work->guest_demand = server;
	list_for_each(phase, &work->phases) {
		uint64_t own = phase->in_server ? 0 : phase->footprint;

		if (phase->on_host)
			work->host_demand = MAX(work->host_demand, own);
		else
			work->guest_demand = MAX(work->guest_demand, server + own);
		work->lists += phase->host_demand * (work->guest < 0 ? scenario->guest.count : 1);
		if (phase->under_pressure)
			work->footprint = MAX(work->footprint, own);
	}
	work->host_demand += work->lists;
	if (!pressure_is_asked(scenario))
		return 0;
	work->limit =
		work->limit ?: (uint64_t)((double)work->footprint / scenario->pressure.overcommit);
	if (work->footprint || work->guest >= 0)
		return 0;
	error_usage(
		err,
		"no phase can show pressure: that takes a load, chase, anon-wx-rand-mt, or a program with a footprint");
	error_fix(err, "--set pressure.by=none, under which pressure.limit still holds");
	return scenario_blame(scenario, "pressure.by", err);
}

static int plan_for(struct workplan *work, long guest, const struct scenario *scenario,
		    const struct facts *facts, struct error *err)
{
	*work = (struct workplan){ scenario, facts, .guest = guest,
				   .limit = scenario->pressure.limit, .scratch_size = GIB };
	for_each_written_phase(written, scenario) {
		struct phase *phase = list_add(&work->phases);

		*phase = (struct phase){ written->name,
					 written->workload,
					 written,
					 phase_is_on_host(written),
					 guest_line(scenario, written, guest),
					 written_pressure(scenario, written) };
		if (guest_line_is_idle(written, phase->command))
			phase->workload = NULL;
		else if (phase->workload->plan(work, phase, phase->command->value, err))
			return phase_blame(work, phase, err);
	}
	for_each_entry(workload, workloads)
		if (workload->plan_server && workload->plan_server(work, err))
			return -1;
	return add_up_sizes(work, err);
}

int workloads_plan(struct workplan *work, const struct scenario *scenario,
		   const struct facts *facts, struct error *err)
{
	if (plan_for(work, -1, scenario, facts, err))
		return -1;
	list_for_each(setting, &scenario->settings) {
		long guest = key_guest(setting->key);
		struct workplan *own;

		if (guest < 0 || workplan_of(work, guest) != work)
			continue;
		own = list_add(&work->others);
		if (plan_for(own, guest, scenario, facts, err) || guest_lines_merge(work, own, err))
			return -1;
	}
	return 0;
}

static void free_own_parts(struct workplan *work)
{
	list_for_each(phase, &work->phases) {
		for (struct phase *part = phase; part; part = part->warm_up) {
			strv_free(&part->argv);
			free(part->own);
		}
		free(phase->warm_up);
	}
	list_free(&work->phases);
	strv_free(&work->server.argv);
	strv_free(&work->warnings);
}

void workplan_free(struct workplan *work)
{
	list_for_each(other, &work->others)
		free_own_parts(other);
	list_free(&work->others);
	free_own_parts(work);
}

void workloads_pack(struct contents *contents, const struct scenario *scenario, bool on_host)
{
	for_each_entry(workload, workloads)
		if (!scenario && !(on_host && workload->guest_only))
			workload->pack(contents, NULL);
	if (scenario && on_host && scenario->guest.count &&
	    scenario_backing(scenario) == BACKING_FILE)
		contents->files = true;
	for (size_t i = 0; scenario && i < scenario->phase_count; i++)
		if (phase_is_on_host(&scenario->phases[i]) == on_host)
			scenario->phases[i].workload->pack(contents,
							   scenario->phases[i].command->value);
}

void contents_free(struct contents *contents)
{
	strv_free(&contents->own);
	strv_free(&contents->installed);
}

bool workloads_need_files(const struct scenario *scenario, bool on_host)
{
	auto_contents struct contents contents = {};

	workloads_pack(&contents, scenario, on_host);
	return contents.files;
}
