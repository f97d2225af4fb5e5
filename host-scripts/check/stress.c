// SPDX-License-Identifier: MIT
/* The loop that runs the checks. */
#include "check/stress.h"

#include <inttypes.h>

#include "check/checks-table.h"
#include "check/exact/exact.h"
#include "check/exact/list/reboots.h"
#include "check/stress-scenario.h"
#include "driver/kdamond.h"
#include "host/undo.h"
#include "kernelfs/mm-settings.h"
#include "result/checks.h"
#include "run/pressure.h"
#include "scenario/host-set.h"

static int run_with_probes(struct checker *checker, const struct check *check, struct error *err)
{
	struct probes *probes = &checker->run->probes;
	const char *files = check->files ?: check->name;
	int result = check->own_phases ? 0 : probes_prepare(probes, files, err);

	if (!result)
		result = check->exact ? exact_run(checker, check, err) : check->run(checker, err);
	if (!check->own_phases)
		probes_finish(probes);
	return result;
}

static void carry_out(struct checker *checker, const struct check *check)
{
	struct run *run = checker->run;
	size_t changes = run->host.journal.changes.count;
	struct error err;
	bool broke = run_with_probes(checker, check, &err), spoilt;

	if (broke)
		pressure_explain(run, &err);
	/* A skip would hide that it has proved too little. */
	if (broke && err.status == STATUS_SKIP && run->findings->status)
		check_leave_out(checker, "the rest", "%s", err.text);
	else if (broke)
		verdict_add_error(run->findings, &err);
	check_require_figures(checker->result, run->findings);
	aging_stop(run);
	/* A guest that a check has broken off on, or has found wrong data in, is of no more use. */
	spoilt = (broke && err.status != STATUS_SKIP) ||
		 (checker->guest_is_used && check_has_failed(checker));
	if ((spoilt ? check_stop_guest(checker, &err) : check_lift_limit(checker, &err)))
		verdict_add_error(run->findings, &err);
	if (undo_changes(&run->host.journal, changes, NULL, &err))
		verdict_add_error(run->findings, &err);
	kernel_log_read(&run->log, run->record);
	checker->any_pressure |= checker->guest_is_used;
}

/* Splats wait in @log for their own check. If that is NULL, they fail the check under way. */
static int run_check(struct checker *checker, struct check_result *check, struct verdict *log,
		     struct error *err)
{
	struct run *run = checker->run;
	struct result *result = &run->record->result;
	auto_verdict struct verdict own = {};
	uint64_t start = clock_ns(), splats = run->log.splats;

	progress_note(&run->record->progress, "check %s", check->name);
	checker->result = check;
	run->log.findings = log ?: &own;
	run->findings = streq(check->name, LOG_CHECK) ? run->log.findings : &own;
	carry_out(checker, checks_find(check->name));
	if (run->log.findings != run->findings && run->log.splats > splats)
		check_note(checker, SPLAT_NOTE);
	check->seconds = number_count((uint64_t)seconds_since(start));
	check_end(result, check, run->findings);
	run->findings = run->log.findings = &result->verdict;
	return record_save(run->record, err);
}

static int parse_flags(const struct run_spec *spec, uint64_t *seconds, uint64_t *seed,
		       struct error *err)
{
	*seconds = spec_has_tier(spec, "soak") ? SOAK_SECONDS : 0;
	*seed = clock_read(CLOCK_REALTIME) / 1000 % 1000000000;
	if (spec->duration && parse_seconds(spec->duration, seconds, err))
		return error_wrap(err, "--duration");
	if (spec->seed && parse_count(spec->seed, 0, UINT32_MAX, seed, err))
		return error_wrap(err, "--seed");
	return 0;
}

/* Without DAMON, a check goes on with the drivers that are left. */
static void require_damon(struct result *result)
{
	if (kdamond_is_taken())
		verdict_add(
			&result->verdict, STATUS_INVALID,
			"--fail-if-skipped: something else has set up DAMON, so no check could use it");
}

static int run_checks(struct run *run, struct error *err)
{
	struct result *result = &run->record->result;
	struct check_result *log_check = list_find(&result->checks, LOG_CHECK);
	auto_verdict struct verdict log = {};
	struct checker checker = { run };
	uint64_t seed;
	int failed = parse_flags(run->spec, &checker.seconds, &seed, err);

	result->seed = number_count(seed);
	failed = failed ?: record_save(run->record, err);
	for (size_t i = 0; i < checks_to_run(result); i++)
		if (!failed && result->verdict.status != STATUS_INTERRUPTED)
			failed = run_check(&checker, result->checks.items[i],
					   log_check ? &log : NULL, err);
	if (!failed && result->verdict.status != STATUS_INTERRUPTED) {
		probes_call(&run->probes, judge, true);
		if (run->spec->fail_if_skipped)
			require_damon(result);
	}
	/* Splats must not be lost with a check that was never reached. */
	if (log_check && log.status && !check_has_ended(log_check))
		check_end(result, log_check, &log);
	return failed;
}

static int refuse_own_keys(const struct scenario *scenario, struct error *err)
{
	return scenario_refuse_overrides(
		scenario,
		STRINGS("scenario.", "pressure.", "aging.", "phase.", "guest.count", "guest.kind",
			"host.thp"),
		"the checks set this themselves, and their bounds depend on it", err);
}

static int refuse_own_files(const struct scenario *scenario, struct error *err)
{
	for_each_entry(path, STRINGS(THP_ENABLED, THP_DEFRAG, LRU_GEN_ENABLED)) {
		if (!host_set_names(scenario->host.set, path))
			continue;
		error_usage(err, "the checks set %s themselves", path);
		error_fix(err, streq(path, LRU_GEN_ENABLED) ? "use host.lru_gen" : "leave it out");
		return scenario_blame(scenario, "host.set", err);
	}
	return 0;
}

static int check_backing(const struct scenario *scenario, struct error *err)
{
	if (scenario_is_bare(scenario) || !scenario_backing(scenario))
		return 0;
	error_usage(err, "the bounds of the checks with a Linux guest count anonymous pages");
	error_fix(err, "add --tier exact");
	return scenario_blame(scenario, "guest.backing", err);
}

static int prepare(const struct run_spec *spec, const struct scenario *scenario, struct strv *names,
		   struct error *err)
{
	uint64_t seconds, seed;

	if (checks_choose(spec, names, err) || refuse_own_keys(scenario, err) ||
	    refuse_own_files(scenario, err) || check_backing(scenario, err))
		return -1;
	return parse_flags(spec, &seconds, &seed, err);
}

const struct task stress_task = { "stress",
				  stress_scenario,
				  .judges_boot = true,
				  .prepare = prepare,
				  .fit = stress_scenario_fit,
				  .work = run_checks,
				  .follow_up = shrink_through_reboots };
