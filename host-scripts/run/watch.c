// SPDX-License-Identifier: MIT
/* What a run keeps an eye on in every step. */
#include <math.h>

#include "common/clock.h"
#include "common/units.h"
#include "host/kmsg.h"
#include "run/state.h"

#define MAX_SPLAT_REASONS 5
/* A flood of messages must not keep us from the guest. */
#define MAX_KMSG_LINES_AT_ONCE 4096
#define MAX_KMSG_LOGGED (64 * MIB)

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
			result_judge(run->log_findings, STATUS_FAIL,
				     "the host's kernel log has a splat (see kernel.log): %s",
				     line);
		if (event == KMSG_OVERRUN && !run->kmsg_overrun) {
			run->kmsg_overrun = true;
			result_judge(
				run->log_findings, STATUS_INVALID,
				"the host's kernel log overflowed, so a splat may be lost\n  boot with a larger log_buf_len=");
		}
	}
	if (!lines.length || run->kmsg_logged > MAX_KMSG_LOGGED)
		return;
	run->kmsg_logged += lines.length;
	if (run->kmsg_logged > MAX_KMSG_LOGGED)
		text_addf(&lines, "kvmpress: the log floods, so the rest is left out\n");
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
	text = make_printable(xasprintf("%s\n", json));
	folder_append(&run->record->folder, FILE_SERIES, text);
}

static void read_probes(struct run *run)
{
	probes_read(&run->probes, &run->last_sample);
	for_each_machine(guest, run) {
		probes_read(&guest->probes, &guest->last_sample);
		sample_add_up(&run->last_sample, &guest->last_sample);
	}
	for (size_t i = 0; run->guest_count > 1 && i < run->last_sample.count; i++)
		if (streq(run->last_sample.readings[i].name, "guest.kvm_age_hva"))
			run->last_sample.readings[i].lack =
				"guests may share addresses, so a sum could count an event twice";
}

static void take_sample(struct run *run)
{
	struct sample earlier = run->last_sample, rise;
	json_t *line;

	read_probes(run);
	if (!run->step) {
		run->series_start = run->series_start ?: run->last_sample.time;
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

void watch_step(struct run *run, const char *step)
{
	take_sample(run);
	run->step = step;
}

static int check_guest(struct guest *guest, json_t **message, struct error *err)
{
	const char *text;

	if (vm_check(&guest->vm, message, err)) {
		guest->lost = guest->at_fault = err->status != STATUS_INTERRUPTED;
		return -1;
	}
	text = json_get_text(*message, "text");
	if (message_is(*message, "stdout") || message_is(*message, "stderr"))
		console_add(&guest->vm.console, FROM_PROGRAMS, text, strlen(text));
	if (message_is(*message, "exit") && streq(json_get_text(*message, "job"), JOB_MEMCACHED))
		return guest_job_died(guest, JOB_MEMCACHED, *message, err);
	return 0;
}

/* They take turns, so that one that talks without end cannot hide another's death. */
static int receive(struct run *run, struct guest **from, json_t **message, struct error *err)
{
	auto_free struct vm **quiet = xcalloc(run->machine_count, sizeof(struct vm *));
	size_t count = 0;

	for (size_t i = 0; i < run->machine_count; i++) {
		*from = &run->guests[run->turn++ % run->machine_count];
		if ((*from)->lost)
			continue;
		if (check_guest(*from, message, err))
			return -1;
		if (*message)
			return 0;
		quiet[count++] = &(*from)->vm;
	}
	vm_wait(quiet, count);
	return 0;
}

int watch_guests(struct run *run, struct guest **from, json_t **message, struct error *err)
{
	int result = receive(run, from, message, err);

	watch_kernel_log(run);
	if (run->step && seconds_since(run->last_sample.time) >= 1)
		take_sample(run);
	/* With each sample, and so also at both ends of a phase. */
	if (!result && run->swap_checked != run->last_sample.time) {
		run->swap_checked = run->last_sample.time;
		result = pressure_check_swap(run, err);
	}
	for (size_t i = 0; !result && i < run->plan->facts->node_count; i++)
		result = ballast_check(&run->host.ballasts[i], err);
	result = result ?: ager_check(&run->ager, err) ?: ager_check(&run->side_ager, err);
	lock_watch_poll(&run->observer.lock);
	return result ?: folder_check(&run->record->folder, err);
}

int watch_idly(struct run *run, struct error *err)
{
	auto_json json_t *message = NULL;
	struct guest *from;

	return watch_guests(run, &from, &message, err);
}
