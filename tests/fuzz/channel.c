// SPDX-License-Identifier: MIT
/* Fuzzes a machine's bytes, as its console and as messages that are merged, judged and shown. */
#include "common/message.h"
#include "fuzz.h"
#include "launch/relay.h"
#include "machine/console.h"
#include "report/summary/summary.h"
#include "tests/unit/job.h"
#include "workload/load/load.h"
#include "workload/micro/micro.h"

/* Whatever its type, @message is tried as each kind of report. */
static void report(struct job *job, const json_t *message)
{
	struct error err;

	for_each_entry(type, STRINGS("start", "pulse", "totals", "server")) {
		json_t *fields = json_copy((json_t *)message);

		json_object_del(fields, "type");
		job_report(job, type, fields, &err);
	}
}

/* Two guests send the same. */
static void judge(struct record *record, const struct phase *phase, const json_t *message)
{
	const struct workload *workload = phase->workload;
	auto_job struct job one = job_new(phase), other = job_new(phase);
	struct job *jobs[] = { &one, &other, NULL };
	struct phase_result *about = add_phase_result(&record->result, phase->name);

	report(&one, message);
	report(&other, message);
	workload->record(&(job_list){ jobs, 2 }, record, about);
	if (workload->judge_data)
		workload->judge_data(&one, &record->result.verdict);
	workload->judge_work(&one, &record->result.verdict, &about->work);
}

static void take(struct record *record, const json_t *message)
{
	struct load_phase load = { .stored_keys = 9 };
	struct micro_options micro = { .name = "chase" };
	struct error err;
	bool new_result;

	judge(record, &(struct phase){ "p", &load_workload, .seconds = 1, .own = &load }, message);
	judge(record, &(struct phase){ "q", &micro_workload, .own = &micro }, message);
	message_to_error(message, &err);
	verdict_add_error(&record->result.verdict, &err);
	relay_replay(record, message, &new_result, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct console console = {};
	struct inbox inbox = {};
	auto_free char *shown = NULL;
	struct record record;
	struct error err;
	json_t *message;

	record_init_in_memory(&record);
	text_add(&inbox.pending, size ? (const char *)data : "", size);
	console_add(&console, FROM_CONSOLE, inbox.pending.data, size);
	console_keep(&console, &record.result, "m");
	for (; !inbox_next(&inbox, &message, &err) && message; json_decref(message))
		take(&record, message);
	shown = summary_text(&record.result);
	if (strpbrk(shown, "\a\b\r\033") || strstr(shown, "\xc2\x9b"))
		abort();
	result_free(&record.result);
	console_free(&console);
	inbox_free(&inbox);
	return 0;
}
