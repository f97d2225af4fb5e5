// SPDX-License-Identifier: MIT
/* Tells from a plan whether any metric that will be judged can get worse. */
#include "analysis/gate-plan.h"

#include <fnmatch.h>

#include "launch/setup.h"
#include "probe/lock/lock-tally.h"
#include "result/refaults.h"

/* After the phase. The host's counters have no direction. */
static const char *const counters[] = { "*.host.*",  "*.cgroup.*", "*.lru_gen.*", "*.probe.*",
					"*.guest.*", "*.kvm.*",	   NULL };

static bool matches(const char *pattern, const char *phase, const char *metric)
{
	auto_free char *name = xasprintf("%s.%s", phase, metric);

	return !fnmatch(pattern, name, 0);
}

/* These few have a direction, and are no times. */
static bool names_a_count(const char *pattern, const char *phase)
{
	for_each_entry(of_guest, STRINGS("*.guest[0-9*]*.refaults", "*.guest[0-9*]*.swap_ins"))
		if (!fnmatch(of_guest, pattern, 0))
			return true;
	for_each_entry(metric, STRINGS("misses", "errors", "corrupt", REFAULTS, SWAP_INS_PER_OP,
				       "mmu_lock.contentions"))
		if (matches(pattern, phase, metric))
			return true;
	for (size_t user = 0; user < LOCK_USERS; user++) {
		for_each_entry(mode, STRINGS("read", "write")) {
			auto_free char *metric = xasprintf("mmu_lock.%s.%s.acquisitions",
							   lock_user_names[user], mode);

			if (matches(pattern, phase, metric))
				return true;
		}
	}
	return false;
}

static bool may_get_worse(const struct setup *setup, const char *pattern)
{
	const struct facts *facts = setup->plan.facts;

	list_for_each(phase, &setup->plan.work.phases)
		if (names_a_count(pattern, phase->name))
			return true;
	for_each_entry(counter, counters)
		if (!fnmatch(counter, pattern, 0))
			return false;
	return facts->runs_on != RUNS_ON_EMULATOR || facts->counted;
}

/* Mostly times are judged, and a counted clock turns those of cost into instructions. */
static bool judges_by_default(const struct setup *setup)
{
	const struct facts *facts = setup->plan.facts;

	list_for_each(phase, &setup->plan.work.phases)
		if (facts->runs_on != RUNS_ON_EMULATOR || phase->judged_by_count ||
		    (facts->counted && streq(workload_name(phase->workload), "cost")))
			return true;
	return false;
}

/* What cannot be planned is for the run to report. */
static bool can_decide(const struct run_spec *spec, const struct strv *patterns)
{
	struct error ignored;
	auto_setup struct setup *setup = setup_load(spec, &ignored);
	auto_strv struct strv judged = {};

	if (!setup || setup_plan(setup, &ignored))
		return true;
	strv_concat(&judged, patterns);
	if (!judged.count)
		strv_split_list(&judged, setup->scenario.judge);
	strv_for_each(pattern, &judged)
		if (may_get_worse(setup, pattern))
			return true;
	return !judged.count && judges_by_default(setup);
}

int gate_check_rounds(uint64_t rounds, struct error *err)
{
	if (rounds > 1)
		return 0;
	error_usage(err,
		    "--fail-if-worse could never be decided: one run cannot be told from noise");
	return error_fix(err, "give --runs 2 or more");
}

int gate_check_schedule(const struct schedule *schedule, const struct strv *patterns,
			struct error *err)
{
	if (gate_check_rounds(schedule->order->rounds, err))
		return -1;
	for (size_t i = 0; i < schedule->round; i++)
		if (can_decide(&schedule->batch.runs.items[i]->spec, patterns))
			return 0;
	error_usage(
		err,
		"--fail-if-worse could never be decided: emulated times are not judged, and the host's counters have no direction");
	return error_fix(
		err,
		"gate the scenario aging-cost or reclaim-quality, which count, or the times of --native or --kvm");
}
