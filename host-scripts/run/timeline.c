// SPDX-License-Identifier: MIT
/* Samples the probes, and writes the lines of the time series. */
#include "run/timeline.h"

#include <math.h>

static json_t *to_the_millisecond(uint64_t ns)
{
	return json_real(round(ns_to_sec(ns) * 1000) / 1000);
}

void timeline_add(struct run *run, const char *step, const char *source, json_t *line)
{
	auto_json json_t *whole = json_pack("{s:o, s:s, s:s}", "time",
					    to_the_millisecond(clock_ns() - run->timeline.start),
					    "step", step, "source", source);
	auto_free char *json = NULL, *text = NULL;

	if (run->plan->facts->runs_on == RUNS_ON_EMULATOR)
		json_object_set_new(whole, "emulated", json_true());
	json_object_update_missing_new(whole, line);
	json = json_dumps(whole, JSON_COMPACT | JSON_DIGITS);
	text = make_printable(xasprintf("%s\n", json));
	record_append(run->record, FILE_TIMELINE, text);
}

static void read_probes(struct run *run, struct sample *sum)
{
	probes_read(&run->probes, sum);
	list_for_each(machine, &run->machines) {
		probes_read(&machine->probes, &machine->last_sample);
		sample_add_up(sum, &machine->last_sample);
	}
	for (size_t i = 0; run->guest_count > 1 && i < sum->count; i++)
		if (streq(sum->readings[i].name, "guest.kvm_age_hva"))
			sum->readings[i].missing =
				"guests may share addresses, so a sum could count an event twice";
}

void timeline_step(struct run *run, const char *step)
{
	struct sample earlier = run->timeline.last, rise;
	const char *ended = run->timeline.step;
	json_t *line;

	read_probes(run, &run->timeline.last);
	run->timeline.start = run->timeline.start ?: run->timeline.last.time;
	run->timeline.step = step;
	if (!ended)
		return;
	rise = run->timeline.last;
	sample_subtract(&rise, &earlier);
	line = json_pack("{s:o}", "seconds", to_the_millisecond(rise.time));
	for (size_t i = 0; i < rise.count; i++)
		if (!rise.readings[i].missing)
			json_set_count(line, rise.readings[i].name, rise.readings[i].value);
	timeline_add(run, ended, "host", line);
}
