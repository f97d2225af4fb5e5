// SPDX-License-Identifier: MIT
/* One phase: start the load, follow its reports, then record and judge what it measured. */
#include "common/clock.h"
#include "common/units.h"
#include "run/metrics.h"
#include "run/state.h"

/* For a load that was told to stop to send its figures. */
#define WIND_DOWN_SECONDS 15
/* A load that lost its connection may end before memcached's own death is reported. */
#define AFTERMATH_SECONDS 1

struct flight {
	const struct phase *phase;
	json_t *about; /* within the result */
	json_t *totals, *server, *exit;
	bool counting, counted;
	struct sample before, after;
	uint64_t last_gain; /* when a request was last answered */
};

/* The counters cover the requests, and not the start-up of the load, which swaps pages in too. */
static void start_counting(struct run *run, struct flight *flight, const json_t *report)
{
	if (flight->counting)
		return;
	watch_step(run, flight->phase->name, &flight->before);
	flight->counting = true;
	flight->last_gain = run->guest.watched;
	json_set_text(flight->about, "engine", json_get_text(report, "engine"));
	json_set_count(flight->about, "seed", json_get_count(report, "seed"));
}

static void stop_counting(struct run *run, struct flight *flight)
{
	if (flight->counting && !flight->counted)
		watch_step(run, "(between)", &flight->after);
	flight->counted = flight->counting;
}

static uint64_t answered(const json_t *totals)
{
	return json_get_count(totals, "ops") + json_get_count(totals, "errors");
}

static void take_totals(struct run *run, struct flight *flight, json_t *totals)
{
	const struct phase *phase = flight->phase;
	double seconds = json_get_real(totals, "seconds");
	double done = phase->requests ? (double)answered(totals) / (double)phase->requests :
					seconds / (double)phase->load.test_time;
	auto_free char *rate =
		xasprintf("%.0f ops/s%s", json_get_real(totals, "ops_per_sec"),
			  run->plan->facts->runs_on == RUNS_ON_EMULATOR ? " (emulated)" : "");

	if (answered(totals) > answered(flight->totals))
		flight->last_gain = run->guest.watched;
	json_decref(flight->totals);
	flight->totals = json_incref(totals);
	if (json_get_bool(totals, "last"))
		stop_counting(run, flight);
	progress_advance(&run->record->progress, done, seconds, rate);
}

static void take_second(struct run *run, const struct flight *flight, json_t *second)
{
	json_object_del(second, "type");
	watch_add_to_series(run, flight->phase->name, "load", json_incref(second));
}

static void take_report(struct run *run, struct flight *flight, json_t *report)
{
	if (message_is(report, "start")) {
		start_counting(run, flight, report);
	} else if (message_is(report, "totals")) {
		take_totals(run, flight, report);
	} else if (message_is(report, "second")) {
		take_second(run, flight, report);
	} else if (message_is(report, "warning")) {
		auto_free char *text = xasprintf("phase %s: %s", flight->phase->name,
						 json_get_text(report, "text"));

		record_warning(run->record, text);
	} else if (message_is(report, "server") && !flight->server) {
		flight->server = json_incref(json_child(report, "stats"));
	}
}

static int take_message(struct run *run, struct flight *flight, struct error *err)
{
	auto_json json_t *message = NULL;

	if (watch_guest(run, &message, err))
		return -1;
	if (message_is(message, "report"))
		take_report(run, flight, json_object_get(message, "report"));
	else if (message_is(message, "exit") && !flight->exit)
		flight->exit = json_incref(message);
	return 0;
}

static int follow(struct run *run, struct flight *flight, struct error *err)
{
	/* A little longer than for heartbeats, so that a guest that hangs is called that. */
	double patience = (double)run->plan->stall_timeout + 2;

	while (!flight->exit) {
		if (take_message(run, flight, err))
			return -1;
		if (vm_seconds_since(&run->guest, flight->last_gain) <= patience)
			continue;
		error_set(err, STATUS_FAIL,
			  "guest 0 is alive, but memcached has answered nothing for %s",
			  format_seconds(patience).s);
		return error_fix(err,
				 "if it is only slow, raise guest.timeout or ease the pressure");
	}
	return 0;
}

/* Has the load stop and hand over what it measured. Any further trouble only ends the wait. */
static void wind_down(struct run *run, struct flight *flight)
{
	uint64_t start = clock_ns();
	struct error ignored;

	vm_send(&run->guest, vm_order_interrupt(JOB_LOAD));
	while (!flight->exit && seconds_since(start) < WIND_DOWN_SECONDS &&
	       !take_message(run, flight, &ignored))
		;
}

static bool ran_to_its_end(const struct flight *flight)
{
	return flight->counted && json_get_bool(flight->totals, "complete") && flight->server;
}

/* Corrupt values and refusals end the load with 1 too, but the verdict has better words for those.
 */
static int check_exit(struct run *run, struct flight *flight, struct error *err)
{
	uint64_t start = clock_ns();

	if (ran_to_its_end(flight))
		return 0;
	while (seconds_since(start) < AFTERMATH_SECONDS)
		if (take_message(run, flight, err))
			return -1;
	return guest_job_died(flight->exit, err);
}

static void conclude(struct run *run, struct flight *flight)
{
	struct result *result = &run->record->result;
	const struct measured measured = {
		.phase = flight->phase,
		.totals = flight->totals,
		.server = flight->server,
		.host = &flight->after,
		.limit = run->limit,
		.page_size = run->plan->facts->page_size,
	};

	stop_counting(run, flight);
	if (!flight->counted)
		return;
	sample_subtract(&flight->after, &flight->before);
	metrics_record(result, &measured);
	judge_data(result, &measured);
	if (!ran_to_its_end(flight))
		return;
	json_object_set_new(flight->about, "complete", json_true());
	if (flight->phase->measured)
		json_object_set_new(flight->about, "evidence", judge_evidence(result, &measured));
	json_object_set(flight->about, "memcached_stats", flight->server);
	json_set_text(json_child(run->about_guest, "memcached"), "version",
		      json_get_text(flight->server, "version"));
}

int phase_run(struct run *run, const struct phase *phase, struct error *err)
{
	auto_free struct flight *flight = xcalloc(1, sizeof(*flight));
	auto_free char *command = strv_join(&phase->argv);
	int result;

	flight->phase = phase;
	flight->last_gain = run->guest.watched;
	flight->about =
		json_pack("{s:s, s:b, s:b, s:o}", "name", phase->name, "measured", phase->measured,
			  "complete", false, "command", json_text(command));
	json_array_append_new(json_object_get(run->record->result.json, "phases"), flight->about);
	progress_step(&run->record->progress, "phase %s", phase->name);
	watch_step(run, "(between)", NULL);
	vm_send(&run->guest, vm_order_start(JOB_LOAD, &phase->argv, true));

	result = follow(run, flight, err) ?: check_exit(run, flight, err);
	if (result)
		wind_down(run, flight);
	conclude(run, flight);
	json_decref(flight->totals);
	json_decref(flight->server);
	json_decref(flight->exit);
	return result ? error_wrap(err, "phase %s", phase->name) : 0;
}
