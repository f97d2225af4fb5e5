// SPDX-License-Identifier: MIT
/* Starts the jobs of a phase, takes their reports, and notices one that dies or stalls. */
#include "run/jobs.h"

#include "kernelfs/memcg-flush.h"
#include "run/timeline.h"
#include "run/watch.h"
#include "workload/guest-lines.h"

#define PHASE_JOB "phase"
/* For a job that was told to stop to send what it has measured. */
#define WIND_DOWN_SECONDS 15
/* A job that lost its connection may end before the server's own death is reported. */
#define AFTERMATH_SECONDS 1
/* A job that runs for a set time gets twice that, and this much more. */
#define OVERTIME_SECONDS 600

/* The counters cover the requests, and not the start-up of the jobs, which swaps pages in too. */
static void release_if_ready(struct jobs *jobs)
{
	struct run *run = jobs->run;

	list_for_each(it, &jobs->list)
		if (!it->started)
			return;
	memcg_flush();
	timeline_step(run, jobs->step);
	jobs->before = run->timeline.last;
	jobs->released = true;
	probes_call(&run->probes, begin);
	ager_begin(&run->ager);
	list_for_each(it, &jobs->list) {
		probes_call(&it->machine->probes, begin);
		agent_order_job(&it->machine->agent, "release", PHASE_JOB);
		it->before = it->machine->last_sample;
		it->last_gain = it->released_at = it->machine->agent.watched;
	}
}

static void end_job(struct jobs *jobs, struct running_job *running)
{
	struct run *run = jobs->run;

	if (running->ended || !jobs->released)
		return;
	running->ended = jobs->ended = true;
	list_for_each(it, &jobs->list)
		jobs->ended &= it->ended;
	if (jobs->ended) {
		ager_end(&run->ager);
		probes_call(&run->probes, end);
		memcg_flush();
		timeline_step(run, "(between)");
		jobs->rise = run->timeline.last;
		sample_subtract(&jobs->rise, &jobs->before);
		running->rise = running->machine->last_sample;
	} else {
		memcg_flush();
		probes_read(&running->machine->probes, &running->rise);
	}
	sample_subtract(&running->rise, &running->before);
}

static void show_progress(const struct jobs *jobs)
{
	bool emulated = jobs->run->plan->facts->runs_on == RUNS_ON_EMULATOR;
	struct number rate = number_real(0);
	double done = 1, seconds = 0;
	auto_free char *text = NULL;

	if (!jobs->released)
		return;
	/* Side work may end a timed phase long before its time. */
	if (jobs->side_work && jobs->phase->seconds) {
		progress_advance(&jobs->run->record->progress, -1, 0, jobs->side_work->state);
		return;
	}
	list_for_each(it, &jobs->list) {
		done = MIN(done, it->job.done);
		seconds = MAX(seconds, it->job.seconds);
		number_add(&rate, it->job.rate);
	}
	text = xasprintf("%.0f ops/s%s", rate.value, emulated ? " (emulated)" : "");
	progress_advance(&jobs->run->record->progress, done, seconds, rate.known ? text : "");
}

/* A guest that claims progress for ever must not keep us for ever. */
static void note_gain(const struct jobs *jobs, struct running_job *running)
{
	const struct agent *agent = &running->machine->agent;
	const struct phase *phase = running->job.phase;
	uint64_t gained = running->job.gained;

	if (gained <= running->gained || (phase->requests && gained / 2 > phase->requests))
		return;
	if (phase->seconds && jobs->released &&
	    agent_seconds_since(agent, running->released_at) >
		    (double)(2 * phase->seconds + OVERTIME_SECONDS))
		return;
	running->gained = gained;
	running->last_gain = agent->watched;
}

static void take_totals(struct jobs *jobs, struct running_job *running, const json_t *totals)
{
	running->last = json_get_bool(totals, "last");
	running->complete = json_get_bool(totals, "complete");
	if (json_object_get(totals, "error"))
		running->failed =
			message_to_error(json_object_get(totals, "error"), &running->error);
	if (running->last)
		end_job(jobs, running);
}

static void take_second(const struct jobs *jobs, const struct job *job, const json_t *report)
{
	json_t *line = json_flat_copy((json_t *)report);

	json_object_del(line, "type");
	json_object_set_new(line, "guest", json_from_number(job->guest));
	timeline_add(jobs->run, jobs->step, workload_name(jobs->phase->workload), line);
}

/* Every workload's program sends these four. The workload itself reads what they measure. */
static int take_report(struct jobs *jobs, struct running_job *running, const json_t *report,
		       struct error *err)
{
	struct machine *machine = running->machine;

	if (message_is(report, "totals") && !jobs->released && !json_object_get(report, "error"))
		return 0;
	if (jobs->phase->workload->take_report(&running->job, report, err)) {
		machine->lost = machine->at_fault = true;
		err->status = STATUS_FAIL;
		return error_wrap(err, "%s talks nonsense in a report", machine->name);
	}
	note_gain(jobs, running);
	show_progress(jobs);
	if (message_is(report, "start") && !running->started) {
		running->started = true;
		release_if_ready(jobs);
	} else if (message_is(report, "totals")) {
		take_totals(jobs, running, report);
	} else if (message_is(report, "second")) {
		take_second(jobs, &running->job, report);
	} else if (message_is(report, "warning")) {
		record_warning(jobs->run->record, "phase %s: %s: %s", jobs->step, machine->name,
			       json_get_text(report, "text"));
	}
	return 0;
}

static int take_event(struct jobs *jobs, struct error *err)
{
	auto_event struct event event = {};
	struct machine *from;

	if (watch_machines(jobs->run, &from, &event, err))
		return -1;
	list_for_each(it, &jobs->list) {
		if (event.kind == EVENT_REPORT && it->machine == from)
			return take_report(jobs, it, event.report, err);
		if (event.kind == EVENT_EXIT && it->machine == from && !it->exit.kind) {
			it->exit = event;
			json_incref(event.message);
		}
	}
	return 0;
}

/* Corrupt values end a job with 1 too, but its workload has better words for those. */
static int check_exit(struct jobs *jobs, struct running_job *running, struct error *err)
{
	if (job_is_complete(running) || (jobs->stopping && running->last))
		return 0;
	if (running->failed) {
		running->machine->at_fault = true;
		*err = running->error;
		return error_wrap(err, "%s", running->machine->name);
	}
	for (uint64_t start = clock_ns(); seconds_since(start) < AFTERMATH_SECONDS;)
		if (take_event(jobs, err))
			return -1;
	return machine_job_died(running->machine,
				strv_first(&jobs->phase->argv) ?: jobs->phase->name, &running->exit,
				err);
}

static int check_job(struct jobs *jobs, struct running_job *running, struct error *err)
{
	/* A little longer than for heartbeats, so that a guest that hangs is called that. */
	double patience = (double)jobs->run->plan->stall_timeout + 2;
	struct machine *machine = running->machine;

	if (running->exit.kind)
		return check_exit(jobs, running, err);
	if ((running->started && !jobs->released) ||
	    agent_seconds_since(&machine->agent, running->last_gain) <= patience)
		return 0;
	machine->at_fault = true;
	error_set(err, STATUS_FAIL, "%s is alive, but %s for %s", machine->name,
		  jobs->phase->workload->stalled, format_seconds(patience).s);
	return error_fix(err, "if it is only slow, raise guest.timeout or ease the pressure");
}

static bool any_runs(const struct jobs *jobs)
{
	list_for_each(it, &jobs->list)
		if (it->ordered && !it->machine->lost && !it->exit.kind)
			return true;
	return false;
}

static int follow(struct jobs *jobs, struct error *err)
{
	struct side_work *side = jobs->side_work;

	while (any_runs(jobs)) {
		if (take_event(jobs, err))
			return -1;
		if (side && jobs->released && !jobs->ended && !jobs->stopping &&
		    side->step(side, jobs, err))
			return -1;
		list_for_each(it, &jobs->list)
			if (check_job(jobs, it, err))
				return -1;
	}
	return 0;
}

static void add_job(struct jobs *jobs, struct machine *machine, const struct phase *phase)
{
	struct running_job *running = list_add(&jobs->list);
	struct job *job = &running->job;

	*job = (struct job){ phase,
			     machine->name,
			     .about = machine->about,
			     .pooled = machine->pool != machine->limit,
			     .pool = machine->pool,
			     .own = xcalloc(1, phase->workload->report_size) };
	if (machine->place)
		job->guest = number_count(machine_guest_number(machine));
	running->machine = machine;
	jobs->all.items[jobs->all.count++] = job;
}

static int start_jobs(struct jobs *jobs, struct error *err)
{
	const struct workload *workload = jobs->phase->workload;
	const struct workplan *work = &jobs->run->plan->work;

	jobs->all.items = xcalloc(jobs->run->machines.count + 1, sizeof(struct job *));
	list_for_each(machine, &jobs->run->machines) {
		const struct phase *own =
			phase_of_guest(work, jobs->phase, machine_guest_number(machine));

		if (own && !machine->place == own->on_host)
			add_job(jobs, machine, own);
	}
	if (workload->prepare && workload->prepare(&jobs->all, work, err))
		return -1;
	list_for_each(it, &jobs->list) {
		struct program_order order = { PHASE_JOB, .reports = true };

		strv_concat(&order.argv, it->job.argv.count ? &it->job.argv : &it->job.phase->argv);
		if (machine_start_job(it->machine, &order, err))
			return -1;
		it->ordered = true;
		it->last_gain = it->machine->agent.watched;
	}
	return 0;
}

void jobs_stop(struct jobs *jobs)
{
	jobs->stopping = true;
	list_for_each(it, &jobs->list)
		if (it->ordered && !it->machine->lost)
			agent_order_job(&it->machine->agent, "interrupt", PHASE_JOB);
}

/* Has the jobs hand over what they measured. Any further trouble only ends the wait. */
static void wind_down(struct jobs *jobs)
{
	uint64_t start = clock_ns();
	struct error ignored;

	jobs_stop(jobs);
	while (any_runs(jobs) && seconds_since(start) < WIND_DOWN_SECONDS &&
	       !take_event(jobs, &ignored))
		;
}

int jobs_run(struct jobs *jobs, struct error *err)
{
	int result;

	timeline_step(jobs->run, "(between)");
	result = start_jobs(jobs, err) ?: follow(jobs, err);
	if (result)
		wind_down(jobs);
	list_for_each(it, &jobs->list)
		end_job(jobs, it);
	return result;
}

void jobs_free(struct jobs *jobs)
{
	list_for_each(it, &jobs->list) {
		jobs->phase->workload->free_report(&it->job);
		free(it->job.own);
		strv_free(&it->job.argv);
		event_free(&it->exit);
	}
	list_free(&jobs->list);
	free(jobs->all.items);
}
