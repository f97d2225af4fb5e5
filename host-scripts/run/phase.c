// SPDX-License-Identifier: MIT
/* One phase: its warm-up and its load, then what is recorded of them and how they are judged. */
#include "run/flight.h"
#include "run/metrics.h"
#include "run/totals.h"

static struct measured measured_in(const struct flight *flight, const struct phase *phase,
				   const struct guest *guest)
{
	const struct leg *leg = &flight->legs[guest->index];

	return (struct measured){
		.phase = phase,
		.totals = leg->totals,
		.server = leg->server,
		.counters = &leg->after,
		.limit = guest->limit,
		.page_size = flight->run->plan->facts->page_size,
		.guest = guest->index,
	};
}

static void record_metrics(const struct flight *flight, const struct phase *phase, json_t *about)
{
	struct run *run = flight->run;
	auto_json json_t *all = json_array();
	auto_json json_t *sum = NULL;

	for_each_guest(guest, run)
		json_array_append(all, flight->legs[guest->index].totals ?: json_null());
	sum = totals_merge(all);
	metrics_record(&run->record->result, phase->name, sum, &flight->after);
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

/* Returns whether every load ran to its end. */
static bool check_data(const struct flight *flight, const struct phase *phase)
{
	bool complete = true;

	for_each_guest(guest, flight->run) {
		const struct measured measured = measured_in(flight, phase, guest);

		judge_data(&flight->run->record->result, &measured);
		complete &= leg_is_complete(&flight->legs[guest->index]);
	}
	return complete;
}

static void conclude(const struct flight *flight, const struct phase *phase, json_t *about)
{
	json_t *evidence;

	record_metrics(flight, phase, about);
	describe_legs(flight, about);
	if (!check_data(flight, phase))
		return;
	json_object_set_new(about, "complete", json_true());
	if (!phase->measured)
		return;
	evidence = json_array();
	for_each_guest(guest, flight->run) {
		const struct measured measured = measured_in(flight, phase, guest);

		judge_evidence(&flight->run->record->result, &measured, evidence);
	}
	json_object_set_new(about, "evidence", evidence);
}

/* Its figures are thrown away, but data that it finds wrong is still wrong. */
static int warm_up(struct run *run, const struct phase *phase, struct error *err)
{
	auto_free struct flight *flight = xcalloc(1, sizeof(*flight));
	struct phase scattered = *phase;
	struct error checked_already;
	int result;

	*flight = (struct flight){ run, "(warm-up)", &phase->warm_up,
				   .seconds = phase->warm_up_seconds };
	progress_step(&run->record->progress, "warming up for phase %s", phase->name);
	result = flight_fly(flight, err);
	load_options_parse(&scattered.load, phase->warm_up.items + 1, &checked_already);
	check_data(flight, &scattered);
	flight_free(flight);
	return result;
}

static int measure(struct run *run, const struct phase *phase, struct error *err)
{
	auto_free struct flight *flight = xcalloc(1, sizeof(*flight));
	auto_free char *command = strv_join(&phase->argv);
	json_t *about =
		json_pack("{s:s, s:b, s:b, s:o}", "name", phase->name, "measured", phase->measured,
			  "complete", false, "command", json_text(command));
	int result;

	*flight = (struct flight){ run, phase->name, &phase->argv, phase->requests,
				   phase->load.test_time };
	if (phase->warm_up_seconds)
		json_set_count(about, "warm_up_seconds", phase->warm_up_seconds);
	json_array_append_new(json_object_get(run->record->result.json, "phases"), about);
	progress_step(&run->record->progress, "phase %s", phase->name);
	result = flight_fly(flight, err);
	if (flight->released)
		conclude(flight, phase, about);
	flight_free(flight);
	return result;
}

int phase_run(struct run *run, const struct phase *phase, struct error *err)
{
	if ((phase->warm_up_seconds && warm_up(run, phase, err)) ||
	    (run->record->result.verdict != STATUS_FAIL && measure(run, phase, err)))
		return error_wrap(err, "phase %s", phase->name);
	return 0;
}
