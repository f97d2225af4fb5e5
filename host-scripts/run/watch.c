// SPDX-License-Identifier: MIT
/* What a run keeps an eye on in every step. */
#include <math.h>

#include "common/clock.h"
#include "host/kmsg.h"
#include "run/state.h"

#define MAX_SPLAT_REASONS 5
/* A flood of messages must not keep us from the guest. */
#define MAX_KMSG_LINES_AT_ONCE 4096

void watch_kernel_log(struct run *run)
{
	struct record *record = run->record;
	auto_text struct text lines = {};
	enum kmsg_event event = KMSG_LINE;

	for (size_t i = 0; run->kmsg >= 0 && event != KMSG_NONE && i < MAX_KMSG_LINES_AT_ONCE;
	     i++) {
		auto_free char *line = NULL;

		event = kmsg_next(run->kmsg, &line);
		if (line)
			text_addf(&lines, "%s\n", line);
		if (event == KMSG_SPLAT && run->splats++ < MAX_SPLAT_REASONS)
			result_judge(&record->result, STATUS_FAIL,
				     "the host's kernel log has a splat (see kernel.log): %s",
				     line);
		if (event == KMSG_OVERRUN && !run->kmsg_overrun) {
			run->kmsg_overrun = true;
			result_judge(
				&record->result, STATUS_INVALID,
				"the host's kernel log overflowed, so a splat may be lost\n  boot with a larger log_buf_len=");
		}
	}
	if (lines.length)
		folder_append(&record->folder, FILE_KERNEL, lines.data);
}

static json_t *to_the_millisecond(uint64_t ns)
{
	return json_real(round(ns_to_sec(ns) * 1000) / 1000);
}

void watch_add_to_series(struct run *run, const char *step, const char *source, json_t *line)
{
	auto_json json_t *whole = json_pack("{s:o, s:s, s:s}", "time",
					    to_the_millisecond(clock_ns() - run->series_start),
					    "step", step, "source", source);
	auto_free char *json = NULL, *text = NULL;

	if (run->plan->facts->runs_on == RUNS_ON_EMULATOR)
		json_object_set_new(whole, "emulated", json_true());
	json_object_update_missing(whole, line);
	json_decref(line);
	json = json_dumps(whole, JSON_COMPACT | JSON_DIGITS);
	text = xasprintf("%s\n", json);
	folder_append(&run->record->folder, FILE_SERIES, text);
}

static void take_sample(struct run *run)
{
	struct sample earlier = run->last_sample, rise;
	json_t *line;

	probes_read(&run->probes, &run->last_sample);
	if (!run->step) {
		run->series_start = run->last_sample.time;
		return;
	}
	rise = run->last_sample;
	sample_subtract(&rise, &earlier);
	line = json_pack("{s:o}", "seconds", to_the_millisecond(rise.time));
	for (size_t i = 0; i < rise.count; i++)
		if (!rise.readings[i].lack)
			json_set_count(line, rise.readings[i].name, rise.readings[i].value);
	watch_add_to_series(run, run->step, "host", line);
}

void watch_step(struct run *run, const char *step, struct sample *sample)
{
	take_sample(run);
	run->step = step;
	if (sample)
		*sample = run->last_sample;
}

int watch_guest(struct run *run, json_t **message, struct error *err)
{
	int result = vm_receive(&run->guest, message, err);
	const char *text = json_get_text(*message, "text");

	watch_kernel_log(run);
	if (run->step && seconds_since(run->last_sample.time) >= 1)
		take_sample(run);
	if (result)
		return -1;
	if (message_is(*message, "stdout") || message_is(*message, "stderr"))
		console_add(&run->guest.console, FROM_PROGRAMS, text, strlen(text));
	if (message_is(*message, "exit") && streq(json_get_text(*message, "job"), JOB_MEMCACHED))
		return guest_job_died(*message, err);
	return folder_check(&run->record->folder, err);
}
