// SPDX-License-Identifier: MIT
/* Checks the lines that are for one guest alone, and finds each guest's part of a plan. */
#include "workload/guest-lines.h"

#include <inttypes.h>

#include "scenario/keys.h"

const struct setting *guest_line(const struct scenario *scenario,
				 const struct scenario_phase *phase, long guest)
{
	auto_free char *key = xasprintf("%s.%ld", phase->command->key, guest);

	return list_find(&scenario->settings, key) ?: phase->command;
}

/* A replay has a pattern of that name, which fills the guest first. */
bool guest_line_is_idle(const struct scenario_phase *phase, const struct setting *line)
{
	return line != phase->command && !strcasecmp(line->value, "idle") &&
	       !phase->workload->has_own_pressure;
}

static int check_line(const struct scenario *scenario, const struct setting *line,
		      struct error *err)
{
	long guest = key_guest(line->key);

	if ((uint64_t)guest >= scenario->guest.count)
		return error_usage(err,
				   "the guests are numbered from 0, and guest.count is %" PRIu64
				   "; raise that",
				   scenario->guest.count);
	if (scenario_is_fitted(scenario))
		return error_usage(
			err, "--fit cannot scale guests that differ; give their sizes yourself");
	for_each_written_phase(phase, scenario)
		if (guest_line(scenario, phase, guest) == line)
			return *line->value ? 0 : error_usage(err, "has no value (try idle)");
	return error_usage(
		err, "every guest runs the same workload in a phase, and this phase has another");
}

/* A phase proves what its line for all guests does, so some guest must run that. */
static bool is_used(const struct scenario *scenario, const struct scenario_phase *phase)
{
	for (long guest = 0; guest < (long)scenario->guest.count; guest++)
		if (guest_line(scenario, phase, guest) == phase->command)
			return true;
	return phase_is_on_host(phase);
}

int guest_lines_check(const struct scenario *scenario, struct error *err)
{
	list_for_each(setting, &scenario->settings)
		if (key_guest(setting->key) >= 0 && check_line(scenario, setting, err))
			return scenario_blame(scenario, setting->key, err);
	for_each_written_phase(phase, scenario) {
		if (is_used(scenario, phase))
			continue;
		error_usage(err,
			    "every guest has a line of its own; put one of those here instead");
		return scenario_blame(scenario, phase->command->key, err);
	}
	return 0;
}

/* The host is set up for a phase, and judges it, by the line for all guests. */
static int check_beside(const struct phase *own, const struct phase *all, struct error *err)
{
	if (own->measured && !all->measured)
		return error_usage(
			err,
			"this is measured and %s is not; make this one the line for all guests",
			all->command->key);
	if (own->mthp.bytes != all->mthp.bytes)
		return error_usage(
			err,
			"the host offers one size of folio; give every guest the same --folio");
	return 0;
}

int guest_lines_merge(struct workplan *work, const struct workplan *own, struct error *err)
{
	for (size_t i = 0; i < own->phases.count; i++)
		if (check_beside(own->phases.items[i], work->phases.items[i], err))
			return phase_blame(own, own->phases.items[i], err);
	work->guest_demand = MAX(work->guest_demand, own->guest_demand);
	work->host_demand += own->lists;
	work->lists += own->lists;
	strv_for_each(warning, &own->warnings)
		if (!strv_contains(&work->warnings, warning))
			strv_addf(&work->warnings, "guest %ld: %s", own->guest, warning);
	return 0;
}

const struct workplan *workplan_of(const struct workplan *work, long guest)
{
	list_for_each(other, &work->others)
		if (other->guest == guest)
			return other;
	return work;
}

const struct phase *phase_of_guest(const struct workplan *work, const struct phase *phase,
				   long guest)
{
	const struct workplan *own = workplan_of(work, guest);
	const struct phase *found = own == work ? NULL : list_find(&own->phases, phase->name);

	if (!found)
		return phase;
	return phase->leads_to ? found->warm_up : found->workload ? found : NULL;
}
