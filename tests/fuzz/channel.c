// SPDX-License-Identifier: MIT
/* A machine's bytes, as its console and as messages that are merged, judged and shown. */
#include "analysis/summary.h"
#include "common/message.h"
#include "fuzz.h"
#include "run/metrics.h"
#include "run/totals.h"
#include "run/verdict.h"
#include "vm/console.h"

static void judge(struct result *result, json_t *report, bool is_load)
{
	const struct phase phase = { .name = "p", .is_load = is_load, .stored_keys = 9 };
	auto_json json_t *server = json_flat_copy(json_object_get(report, "stats"));
	const struct measured measured = { &phase, report, server };
	auto_json json_t *list = json_array();

	judge_data(result, &measured);
	judge_work(result, &measured, list);
}

static void take(struct result *result, json_t *message)
{
	auto_json json_t *all = json_pack("[O, O]", message, message);
	auto_json json_t *sum = totals_merge(all);
	struct error err;

	json_decref(totals_distribution(all));
	metrics_record_load(result, "p", sum);
	judge(result, message, true);
	judge(result, message, false);
	message_to_error(message, &err);
	result_judge_error(result, &err);
	result_adopt(result, message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct console console = {};
	struct inbox inbox = {};
	auto_free char *shown = NULL;
	struct result result;
	struct error err;
	json_t *message;

	result_init(&result);
	text_add(&inbox.pending, size ? (const char *)data : "", size);
	console_add(&console, FROM_CONSOLE, inbox.pending.data, size);
	json_object_set_new(json_child(result.json, "console"), "m", console_tail(&console));
	for (; !inbox_next(&inbox, &message, &err) && message; json_decref(message))
		take(&result, message);
	shown = summary_text(&result);
	if (strpbrk(shown, "\a\b\r\033") || strstr(shown, "\xc2\x9b"))
		abort();
	result_free(&result);
	console_free(&console);
	inbox_free(&inbox);
	return 0;
}
