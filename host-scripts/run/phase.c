// SPDX-License-Identifier: MIT
#include "run/phase.h"

#include "run/companion.h"
#include "run/metrics.h"
#include "run/micro.h"
#include "run/totals.h"

static struct measured measured_in(const struct flight *flight, const struct guest *guest)
{
	const struct leg *leg = &flight->legs[guest->index];

	return (struct measured){
		.phase = flight->phase,
		.totals = leg->totals,
		.server = leg->server,
		.counters = &leg->after,
		.limit = guest->limit,
		.page_size = flight->run->plan->facts->page_size,
		.guest = guest->index,
	};
}

static void record_load(const struct flight *flight, json_t *about)
{
	auto_json json_t *all = json_array();
	auto_json json_t *sum = NULL;

	for_each_member(guest, flight)
		json_array_append(all, flight->legs[guest->index].totals ?: json_null());
	sum = totals_merge(all);
	metrics_record_load(&flight->run->record->result, flight->phase->name, sum);
	json_object_set_new(about, "latency_ms", totals_distribution(all));
}

static void record_counters(const struct flight *flight, json_t *about)
{
	struct run *run = flight->run;

	metrics_record_host(&run->record->result, flight->phase->name, &flight->after);
	observe_record(run, flight->phase->name);
	json_object_set_new(
		about, "reclaim",
		metrics_reclaim(&flight->after, pressure_is_by_node(run->plan->scenario)));
}

static json_t *describe_leg(struct guest *guest, const struct leg *leg)
{
	json_t *about = metrics_of_guest(leg->totals, &leg->after);

	json_set_text(about, "engine", json_get_text(leg->start, "engine"));
	json_set_count(about, "seed", json_get_count(leg->start, "seed"));
	if (leg->server) {
		json_object_set(about, "memcached_stats", leg->server);
		json_set_text(json_child(guest->about, "memcached"), "version",
			      json_get_text(leg->server, "version"));
	}
	return about;
}

/* The first guest's also stand at the top. */
static void describe_legs(const struct flight *flight, json_t *about)
{
	static const char *const shared[] = { "engine", "seed", "memcached_stats" };
	json_t *guests = json_array();

	for_each_guest(guest, flight->run)
		json_array_append_new(guests, describe_leg(guest, &flight->legs[guest->index]));
	for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
		json_object_set(about, shared[i],
				json_object_get(json_array_get(guests, 0), shared[i]));
	json_object_set_new(about, "guests", guests);
}

/* Returns whether every workload ran to its end. */
static bool check_data(const struct flight *flight)
{
	bool complete = true;

	for_each_member(guest, flight) {
		const struct measured measured = measured_in(flight, guest);

		judge_data(flight->run->findings, &measured);
		complete &= leg_is_complete(flight, &flight->legs[guest->index]);
	}
	return complete;
}

static void judge(const struct flight *flight, json_t *about)
{
	for_each_member(guest, flight) {
		const struct measured measured = measured_in(flight, guest);

		if (flight->phase->pressed)
			judge_evidence(flight->run->findings, &measured,
				       json_list(about, "evidence"));
		judge_work(flight->run->findings, &measured, json_list(about, "work"));
	}
}

static void conclude(const struct flight *flight, json_t *about)
{
	if (flight->phase->is_load) {
		record_load(flight, about);
		describe_legs(flight, about);
	} else {
		micro_record(flight, about);
	}
	record_counters(flight, about);
	if (!check_data(flight))
		return;
	json_object_set_new(about, "complete", json_true());
	if (flight->phase->measured)
		judge(flight, about);
}

static struct flight *new_flight(struct run *run, const struct phase *phase, const char *step,
				 struct errand *errand)
{
	struct flight *flight = xcalloc(1, sizeof(*flight));

	*flight = (struct flight){ run, step, phase, errand };
	return flight;
}

static int fly_unrecorded(struct run *run, const struct phase *phase, const char *step,
			  struct errand *errand, struct error *err)
{
	auto_free struct flight *flight = new_flight(run, phase, step, errand);
	int result = flight_fly(flight, err);

	check_data(flight);
	flight_free(flight);
	return result;
}

int phase_run_unrecorded(struct run *run, const struct phase *phase, struct errand *errand,
			 struct error *err)
{
	progress_step(&run->record->progress, "phase %s", phase->name);
	return fly_unrecorded(run, phase, phase->name, errand, err) ?
		       error_wrap(err, "phase %s", phase->name) :
		       0;
}

static int warm_up(struct run *run, const struct phase *phase, struct error *err)
{
	struct phase scattered = *phase;
	struct error checked_already;

	scattered.argv = phase->warm_up;
	scattered.requests = 0;
	load_options_parse(&scattered.load, phase->warm_up.items + 1, &checked_already);
	progress_step(&run->record->progress, "warming up for phase %s", phase->name);
	return fly_unrecorded(run, &scattered, "(warm-up)", NULL, err);
}

static int measure(struct run *run, const struct phase *phase, struct errand *errand,
		   struct error *err)
{
	auto_free struct flight *flight = new_flight(run, phase, phase->name, errand);
	auto_free char *command = strv_join(&phase->argv);
	json_t *about =
		json_pack("{s:s, s:b, s:b, s:o}", "name", phase->name, "measured", phase->measured,
			  "complete", false, "command", json_text(command));
	struct companion companion;
	int result;

	json_set_text(about, "where", phase->on_host ? "host" : "guest");
	json_set_text(about, "workload", phase->micro.name);
	if (phase->warm_up_seconds)
		json_set_count(about, "warm_up_seconds", phase->warm_up_seconds);
	json_array_append_new(json_object_get(run->record->result.json, "phases"), about);
	progress_step(&run->record->progress, "phase %s", phase->name);
	result = companion_start(&companion, run, phase->name, err) ?: flight_fly(flight, err);
	if (flight->released)
		conclude(flight, about);
	companion_stop(&companion, run);
	flight_free(flight);
	return result;
}

int phase_run(struct run *run, const struct phase *phase, struct errand *errand, struct error *err)
{
	if ((phase->warm_up_seconds && warm_up(run, phase, err)) ||
	    (run->findings->verdict != STATUS_FAIL && measure(run, phase, errand, err)))
		return error_wrap(err, "phase %s", phase->name);
	return 0;
}
