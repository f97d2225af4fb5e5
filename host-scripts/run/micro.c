// SPDX-License-Identifier: MIT
#include "run/micro.h"

#include "loadgen/micro/os/columns.h"

#define MAX_METRICS 256
#define MAX_NAME 48
#define MAX_UNIT 16

/* With no dot in its name, it cannot pass for a counter of the host's. */
static bool is_well_formed(const char *name, const json_t *metric)
{
	return *name && strlen(name) <= MAX_NAME &&
	       !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")] &&
	       json_is_number(json_object_get(metric, "value")) &&
	       strlen(json_get_text(metric, "unit")) <= MAX_UNIT;
}

static struct metric describe(const char *name, const json_t *metric)
{
	const char *unit = json_get_text(metric, "unit"), *better = json_get_text(metric, "better");
	struct metric about = { name, unit,
				streq(better, "higher") ? BETTER_HIGHER :
				streq(better, "lower")	? BETTER_LOWER :
							  BETTER_NEITHER };

	/* A program's own unit may mean anything, and what has a direction gets judged. */
	about.timed = about.better != BETTER_NEITHER || has_suffix(unit, "/s") ||
		      streq(unit, "s") || streq(unit, "ms") || streq(unit, "us") ||
		      streq(unit, "ns");
	return about;
}

static json_t *metric_in(const struct flight *flight, const struct guest *guest, const char *name)
{
	return json_object_get(json_object_get(flight->legs[guest->index].totals, "metrics"), name);
}

/* Counts and rates add up, the phase takes as long as its slowest, and the rest is averaged. */
static json_t *merge(const struct flight *flight, const struct metric *metric)
{
	bool adds = metric->better == BETTER_NEITHER || has_suffix(metric->unit, "/s"),
	     whole = true;
	double sum = 0, most = 0, count = 0;

	for_each_member(guest, flight) {
		const json_t *value =
			json_object_get(metric_in(flight, guest, metric->name), "value");

		if (!json_is_number(value))
			return NULL;
		whole &= json_is_integer(value);
		sum += json_number_value(value);
		most = MAX(most, json_number_value(value));
		count++;
	}
	if (streq(metric->name, "seconds"))
		return json_real(most);
	if (adds && whole && sum > -0x1p53 && sum < 0x1p53)
		return json_integer((json_int_t)sum);
	return json_real(adds ? sum : sum / count);
}

static void record_metric(const struct flight *flight, const char *name, const json_t *own,
			  json_t *about)
{
	struct result *result = &flight->run->record->result;
	const struct metric metric = describe(name, own);
	json_t *value = merge(flight, &metric);

	json_array_append_new(json_list(about, "reported"), json_string(name));
	if (value)
		result_set_metric(result, flight->phase->name, &metric, value);
	else
		result_set_unmeasured(result, flight->phase->name, name, "not every guest gave it");
}

static void record_leg(const struct flight *flight, const struct guest *guest, json_t *seen,
		       json_t *about)
{
	json_t *totals = flight->legs[guest->index].totals, *own = json_object(), *item;
	struct record *record = flight->run->record;
	const char *phase = flight->phase->name, *name;
	size_t i;

	json_object_foreach(json_object_get(totals, "metrics"), name, item) {
		if (!is_well_formed(name, item) || json_object_size(own) == MAX_METRICS) {
			record_warning(
				record,
				"phase %s: the metric \"%.60s\" is dropped: a phase has at most %d, each with a number as its value and up to %d of a-z, 0-9 and _ as its name",
				phase, name, MAX_METRICS, MAX_NAME);
			continue;
		}
		json_object_set(own, name, json_object_get(item, "value"));
		if (!json_object_get(seen, name) && !json_object_set(seen, name, item))
			record_metric(flight, name, item, about);
	}
	json_object_foreach(json_object_get(totals, "unmeasured"), name, item)
		if (os_column_of(name) < OS_COLUMNS)
			result_set_unmeasured(&record->result, phase, name,
					      json_string_value(item));
	json_array_foreach(json_object_get(totals, "warnings"), i, item)
		record_warning(record, "phase %s: %s: %s", phase, guest->name,
			       json_string_value(item) ?: "");
	if (guest->place)
		json_array_append(json_list(about, "guests"), own);
	json_decref(own);
}

void micro_record(const struct flight *flight, json_t *about)
{
	auto_json json_t *seen = json_object();

	for_each_member(guest, flight)
		record_leg(flight, guest, seen, about);
}
