// SPDX-License-Identifier: MIT
#include "run/flight.h"

#include "common/units.h"

/* For a load that was told to stop to send its figures. */
#define WIND_DOWN_SECONDS 15
/* A load that lost its connection may end before memcached's own death is reported. */
#define AFTERMATH_SECONDS 1

/* A workload that runs for a set time gets twice that, and this much more. */
#define OVERTIME_SECONDS 600

static struct leg *leg_of(const struct flight *flight, const struct guest *guest)
{
	return &flight->legs[guest->index];
}

/* The counters cover the requests, and not the start-up of the loads, which swaps pages in too. */
static void release_if_ready(struct flight *flight)
{
	struct run *run = flight->run;

	for_each_member(guest, flight)
		if (!leg_of(flight, guest)->start)
			return;
	watch_step(run, flight->step);
	flight->before = run->last_sample;
	flight->released = true;

	observe_begin(run);
	for_each_member(guest, flight) {
		vm_send(&guest->vm, vm_order("release", JOB_LOAD));
		leg_of(flight, guest)->before = guest->last_sample;
		leg_of(flight, guest)->last_gain = guest->vm.watched;
		leg_of(flight, guest)->released_at = guest->vm.watched;
	}
}

static void end_leg(struct flight *flight, struct guest *guest)
{
	struct leg *leg = leg_of(flight, guest);

	if (leg->ended || !flight->released)
		return;
	leg->ended = flight->ended = true;
	for_each_member(other, flight)
		flight->ended &= leg_of(flight, other)->ended;
	if (flight->ended) {
		observe_end(flight->run);
		watch_step(flight->run, "(between)");
		flight->after = flight->run->last_sample;
		sample_subtract(&flight->after, &flight->before);
		leg->after = guest->last_sample;
	} else {
		probes_read(&guest->probes, &leg->after);
	}
	sample_subtract(&leg->after, &leg->before);
}

static uint64_t answered(const json_t *totals)
{
	return json_get_count(totals, "ops") + json_get_count(totals, "errors");
}

static void show_progress(const struct flight *flight)
{
	const struct phase *phase = flight->phase;
	struct run *run = flight->run;
	double requests = 0, seconds = 0, rate = 0;
	auto_free char *text = NULL;

	/* Its errand decides when it ends. */
	if (flight->errand && phase->load.test_time)
		return;
	for_each_member(guest, flight) {
		const json_t *totals = leg_of(flight, guest)->totals;

		requests += (double)answered(totals) / (double)run->guest_count;
		seconds = MAX(seconds, json_get_real(totals, "seconds"));
		rate += json_get_real(totals, "ops_per_sec");
	}
	text = xasprintf("%.0f ops/s%s", rate,
			 run->plan->facts->runs_on == RUNS_ON_EMULATOR ? " (emulated)" : "");
	progress_advance(&run->record->progress,
			 phase->requests ? requests / (double)phase->requests :
					   seconds / (double)phase->load.test_time,
			 seconds, text);
}

/* A guest that claims progress for ever must not keep us for ever. */
static void note_gain(const struct flight *flight, struct guest *guest, uint64_t gained)
{
	const struct phase *phase = flight->phase;
	uint64_t seconds = phase->load.test_time ?: phase->micro.runtime;
	struct leg *leg = leg_of(flight, guest);

	if (gained <= leg->gained || (phase->requests && gained / 2 > phase->requests))
		return;
	if (seconds && flight->released &&
	    vm_seconds_since(&guest->vm, leg->released_at) >
		    (double)(2 * seconds + OVERTIME_SECONDS))
		return;
	leg->gained = gained;
	leg->last_gain = guest->vm.watched;
}

static void take_pulse(const struct flight *flight, struct guest *guest, const json_t *pulse)
{
	double least = 1;

	note_gain(flight, guest, json_get_count(pulse, "pulse"));
	leg_of(flight, guest)->done = json_get_real(pulse, "done");
	for_each_member(other, flight)
		least = MIN(least, leg_of(flight, other)->done);
	if (flight->released)
		progress_advance(&flight->run->record->progress, least,
				 json_get_real(pulse, "seconds"), "");
}

static void take_totals(struct flight *flight, struct guest *guest, json_t *totals)
{
	struct leg *leg = leg_of(flight, guest);

	note_gain(flight, guest, answered(totals));
	json_decref(leg->totals);
	leg->totals = json_incref(totals);
	if (json_get_bool(totals, "last"))
		end_leg(flight, guest);
	if (flight->phase->is_load)
		show_progress(flight);
}

static void take_second(const struct flight *flight, const struct guest *guest, json_t *report)
{
	json_t *line = json_flat_copy(report);

	json_object_del(line, "type");
	json_set_count(line, "guest", guest->index);
	watch_add_to_series(flight->run, flight->step, "load", line);
}

static void take_report(struct flight *flight, struct guest *guest, json_t *report)
{
	struct leg *leg = leg_of(flight, guest);

	if (message_is(report, "start") && !leg->start) {
		leg->start = json_incref(report);
		release_if_ready(flight);
	} else if (message_is(report, "totals") &&
		   (flight->released || json_object_get(report, "error"))) {
		take_totals(flight, guest, report);
	} else if (message_is(report, "pulse") && !flight->phase->is_load) {
		take_pulse(flight, guest, report);
	} else if (message_is(report, "second")) {
		take_second(flight, guest, report);
	} else if (message_is(report, "warning")) {
		record_warning(flight->run->record, "phase %s: %s: %s", flight->step, guest->name,
			       json_get_text(report, "text"));
	} else if (message_is(report, "server") && !leg->server) {
		leg->server = json_flat_copy(json_object_get(report, "stats"));
	}
}

static int take_message(struct flight *flight, struct error *err)
{
	auto_json json_t *message = NULL;
	struct guest *from;

	if (watch_guests(flight->run, &from, &message, err))
		return -1;
	if (!message || (from->place == NULL) != flight->phase->on_host)
		return 0;
	if (message_is(message, "report"))
		take_report(flight, from, json_object_get(message, "report"));
	else if (message_is(message, "exit") && !leg_of(flight, from)->exit)
		leg_of(flight, from)->exit = json_incref(message);
	return 0;
}

/* Corrupt values end the load with 1 too, but the verdict has better words for those. */
static int check_exit(struct flight *flight, struct guest *guest, struct error *err)
{
	const struct leg *leg = leg_of(flight, guest);
	uint64_t start = clock_ns();

	if (leg_is_complete(flight, leg) ||
	    (flight->recalled && json_get_bool(leg->totals, "last")))
		return 0;
	if (json_object_get(leg->totals, "error")) {
		guest->at_fault = true;
		message_to_error(json_object_get(leg->totals, "error"), err);
		return error_wrap(err, "%s", guest->name);
	}
	while (seconds_since(start) < AFTERMATH_SECONDS)
		if (take_message(flight, err))
			return -1;
	return guest_job_died(guest, flight->phase->argv.items[0], leg->exit, err);
}

static int check_leg(struct flight *flight, struct guest *guest, struct error *err)
{
	/* A little longer than for heartbeats, so that a guest that hangs is called that. */
	double patience = (double)flight->run->plan->stall_timeout + 2;
	const struct leg *leg = leg_of(flight, guest);

	if (leg->exit)
		return check_exit(flight, guest, err);
	if ((leg->start && !flight->released) ||
	    vm_seconds_since(&guest->vm, leg->last_gain) <= patience)
		return 0;
	guest->at_fault = true;
	error_set(err, STATUS_FAIL, "%s is alive, but %s for %s", guest->name,
		  flight->phase->is_load ? "memcached has answered nothing" :
					   "its workload has got nowhere",
		  format_seconds(patience).s);
	return error_fix(err, "if it is only slow, raise guest.timeout or ease the pressure");
}

static bool in_the_air(const struct flight *flight)
{
	for_each_member(guest, flight)
		if (!guest->lost && !leg_of(flight, guest)->exit)
			return true;
	return false;
}

void flight_recall(struct flight *flight)
{
	flight->recalled = true;
	for_each_member(guest, flight)
		if (!guest->lost)
			vm_send(&guest->vm, vm_order("interrupt", JOB_LOAD));
}

uint64_t flight_answered(const struct flight *flight)
{
	return answered(flight->legs->totals);
}

static int run_errand(struct flight *flight, struct error *err)
{
	bool due = flight->errand && flight->released && !flight->ended && !flight->recalled;

	return due ? flight->errand->step(flight->errand, flight, err) : 0;
}

static int follow(struct flight *flight, struct error *err)
{
	while (in_the_air(flight)) {
		if (take_message(flight, err) || run_errand(flight, err))
			return -1;
		for_each_member(guest, flight)
			if (check_leg(flight, guest, err))
				return -1;
	}
	return 0;
}

/* Has the loads stop and hand over what they measured. Any further trouble only ends the wait. */
static void wind_down(struct flight *flight)
{
	uint64_t start = clock_ns();
	struct error ignored;

	flight_recall(flight);
	while (in_the_air(flight) && seconds_since(start) < WIND_DOWN_SECONDS &&
	       !take_message(flight, &ignored))
		;
}

int flight_fly(struct flight *flight, struct error *err)
{
	const struct strv *argv = &flight->phase->argv;
	struct run *run = flight->run;
	auto_json json_t *order = flight->phase->on_host ? agent_order(run, argv, err) :
							   vm_order_start(JOB_LOAD, argv, true);
	int result;

	flight->legs = xcalloc(run->machine_count, sizeof(*flight->legs));
	if (!order)
		return -1;
	watch_step(run, "(between)");
	for_each_member(guest, flight) {
		leg_of(flight, guest)->last_gain = guest->vm.watched;
		vm_send(&guest->vm, json_incref(order));
	}
	result = follow(flight, err);
	if (result)
		wind_down(flight);
	for_each_member(guest, flight)
		end_leg(flight, guest);
	return result;
}

void flight_free(struct flight *flight)
{
	if (!flight->legs)
		return;
	for_each_member(guest, flight) {
		struct leg *leg = leg_of(flight, guest);

		json_decref(leg->start);
		json_decref(leg->totals);
		json_decref(leg->server);
		json_decref(leg->exit);
	}
	free(flight->legs);
}
