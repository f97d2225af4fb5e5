// SPDX-License-Identifier: MIT
/* Runs a scenario's phases one after another, and records and judges each. */
#include "run/phase.h"

#include "driver/drivers.h"
#include "host/replay-tuning.h"
#include "host/undo.h"
#include "result/refaults.h"
#include "run/aging.h"
#include "run/machines.h"
#include "run/phase-host.h"
#include "run/pool.h"
#include "run/pressure.h"

static void record_metrics(const struct jobs *jobs, struct phase_result *about)
{
	struct run *run = jobs->run;
	struct result *result = &run->record->result;
	uint64_t pages;

	list_for_each(it, &jobs->list)
		if (sample_swap_ins(&it->rise, &pages))
			it->job.swap_ins = number_count(pages);
	jobs->phase->workload->record(&jobs->all, run->record, about);
	pool_record_shares(jobs);
	sample_record(&jobs->rise, result, about->name);
	probes_call(&run->probes, record, about->name, &jobs->rise);
	if (run->ager.driver)
		ager_record(&run->ager, result, about->name);
	about->reclaim = describe_reclaim(&jobs->rise, streq(jobs->phase->pressure, "node"));
}

/* Returns whether every job ran to its end. */
static bool judge_data(const struct jobs *jobs)
{
	bool complete = true;

	list_for_each(it, &jobs->list) {
		if (jobs->phase->workload->judge_data)
			jobs->phase->workload->judge_data(&it->job, jobs->run->findings);
		complete &= job_is_complete(it);
	}
	return complete;
}

static void judge_evidence(const struct jobs *jobs, struct phase_result *about)
{
	struct verdict *findings = jobs->run->findings;

	list_for_each(it, &jobs->list) {
		if (!it->job.phase->measured || it->job.found_nothing)
			continue;
		if (it->job.phase->under_pressure)
			judge_pressure(&it->job, pool_look_at(jobs, it), findings,
				       &about->evidence);
		jobs->phase->workload->judge_work(&it->job, findings, &about->work);
	}
}

static int run_unrecorded(struct jobs jobs, struct error *err)
{
	int result = jobs_run(&jobs, err);

	judge_data(&jobs);
	jobs_free(&jobs);
	return result;
}

static int run_recorded(struct jobs jobs, struct error *err)
{
	const struct phase *phase = jobs.phase;
	struct run *run = jobs.run;
	struct phase_result *about = list_add(&run->record->result.phases);
	int result;

	*about = (struct phase_result){ xstrdup(phase->name),
					xstrdup(phase->on_host ? "host" : "guest"),
					strv_join(&phase->argv), phase->measured,
					.details = json_object() };
	if (phase->warm_up && phase->warm_up->seconds)
		about->warm_up_seconds = number_count(phase->warm_up->seconds);
	progress_step(&run->record->progress, "phase %s", phase->name);
	result = probes_prepare(&run->probes, phase->name, err) ?: jobs_run(&jobs, err);
	if (jobs.released) {
		record_metrics(&jobs, about);
		about->complete = judge_data(&jobs);
	}
	if (about->complete && phase->measured)
		judge_evidence(&jobs, about);
	probes_finish(&run->probes);
	jobs_free(&jobs);
	return result;
}

int phase_run_unrecorded(struct run *run, const struct phase *phase, struct side_work *side_work,
			 struct error *err)
{
	progress_step(&run->record->progress, "phase %s", phase->name);
	if (run_unrecorded((struct jobs){ run, phase, phase->name, side_work }, err))
		return error_wrap(err, "phase %s", phase->name);
	return 0;
}

static int warm_up(struct run *run, const struct phase *phase, struct error *err)
{
	if (phase->warm_up->seconds)
		progress_step(&run->record->progress, "warming up for phase %s", phase->name);
	return run_unrecorded((struct jobs){ run, phase->warm_up, "(warm-up)" }, err);
}

int phase_run(struct run *run, const struct phase *phase, struct side_work *side_work,
	      struct error *err)
{
	size_t changes = run->host.journal.changes.count;
	int result = phase_set_host(run, phase, err);
	bool changed = run->host.journal.changes.count > changes;

	if (!result && phase->warm_up)
		result = warm_up(run, phase, err);
	if (!result && run->findings->status != STATUS_FAIL)
		result = run_recorded((struct jobs){ run, phase, phase->name, side_work }, err);
	if (!result && changed)
		result = undo_changes(&run->host.journal, changes, NULL, err);
	return result ? error_wrap(err, "phase %s", phase->name) : 0;
}

static int get_ready(struct run *run, struct error *err)
{
	const struct scenario *scenario = run->plan->scenario;
	const struct aging_order aging = { driver_choose(driver_of(scenario)),
					   .interval_ms = scenario->aging.interval_ms,
					   .amount = run->plan->aging_amount };

	if (aging.driver && aging.driver->check(run->host.cgroups->path, err))
		return error_wrap(err, "aging.driver = %s", aging.driver->name);
	if (aging.driver && aging.driver != driver_of(scenario)) {
		progress_note(&run->record->progress, "aging with %s", aging.driver->name);
		json_set_text(run->record->result.plan, "aging", aging.driver->name);
	}
	if (workplan_has_replay(&run->plan->work) &&
	    replay_tuning_apply(&run->host.journal, host_is_steady(run->plan->facts),
				scenario->host.set, err))
		return -1;
	if (machines_boot(run, err) || record_save(run->record, err) ||
	    phase_enter(run, run->plan->work.phases.items[0], err))
		return -1;
	return aging.driver ? aging_start(run, &run->ager, aging, err) : 0;
}

static bool found_nothing(const struct run *run, const struct phase *phase)
{
	return phase->limit && !result_metric(&run->record->result, phase->name, REFAULTS);
}

int run_phases(struct run *run, struct error *err)
{
	const struct workplan *work = &run->plan->work;
	bool proved = false;

	if (get_ready(run, err))
		return -1;
	list_for_each(phase, &work->phases) {
		if (run->findings->status == STATUS_FAIL)
			break;
		if (phase_enter(run, phase, err) || phase_run(run, phase, NULL, err) ||
		    record_save(run->record, err))
			return -1;
		proved |= phase_proves(work, phase) && !found_nothing(run, phase);
	}
	machines_check_places(run);
	pressure_record_end(run);
	if (run->findings->status == STATUS_FAIL)
		return 0;
	probes_call(&run->probes, judge, false);
	if (!proved && workplan_only_replays(work) && run->guest_count)
		verdict_add(run->findings, STATUS_INVALID,
			    "no phase could be measured on this host");
	else if (!proved)
		verdict_add(run->findings, STATUS_INVALID,
			    "no phase reads anything back\n  add one with gets in its --ratio");
	return 0;
}
