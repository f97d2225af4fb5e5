// SPDX-License-Identifier: MIT
#include "result/result.h"

#include <time.h>

#include "common/file.h"
#include "common/message.h"

/* For the figures of one more phase, and the last console lines. */
#define ROOM_TO_GROW (1 << 20)

/* From the mildest to the gravest. */
static const struct {
	enum status status;
	const char *name;
} verdicts[] = {
	{ STATUS_PASS, "pass" }, { STATUS_INVALID, "invalid" },
	{ STATUS_SKIP, "skip" }, { STATUS_ERROR, "error" },
	{ STATUS_FAIL, "fail" }, { STATUS_INTERRUPTED, "interrupted" },
};

/* Bad input that shows only once the run is under way counts as an error. */
static size_t gravity(enum status status)
{
	size_t error = 0;

	for (size_t i = 0; i < ARRAY_SIZE(verdicts); i++) {
		if (verdicts[i].status == status)
			return i;
		if (verdicts[i].status == STATUS_ERROR)
			error = i;
	}
	return error;
}

const char *verdict_name(enum status verdict)
{
	return verdicts[gravity(verdict)].name;
}

void result_init(struct result *result)
{
	time_t now = time(NULL);
	char started[32];
	struct tm utc;

	strftime(started, sizeof(started), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
	result->verdict = STATUS_PASS;
	/* The order in which a reader wants them. */
	result->json = json_pack(
		"{s:i, s:s, s:[], s:b, s:s, s:s, s:s, s:b, s:[], s:{}, s:{}, s:{}, s:[], s:[], s:{}, s:{}}",
		"format", RESULT_FORMAT, "verdict", "", "reasons", "finished", false, "label", "",
		"started", started, "kvmpress", KVMPRESS_VERSION, "fitted", false, "warnings",
		"scenario", "plan", "host", "guests", "phases", "metrics", "unmeasured");
}

void result_free(struct result *result)
{
	json_decref(result->json);
	result->json = NULL;
}

void result_add_line(struct result *result, const char *key, const char *text)
{
	auto_free char *printable = make_printable(xstrdup(text));

	json_array_append_new(json_list(result->json, key), json_text(printable));
}

void result_judge(struct result *result, enum status verdict, const char *format, ...)
{
	auto_free char *reason = NULL;
	va_list args;

	va_start(args, format);
	reason = xvasprintf(format, args);
	va_end(args);
	result_add_line(result, "reasons", reason);
	result->latest = verdicts[gravity(verdict)].status;
	if (gravity(verdict) > gravity(result->verdict))
		result->verdict = result->latest;
}

void result_judge_error(struct result *result, const struct error *err)
{
	result_judge(result, err->status, "%s%s%s", err->text, *err->fix ? "\n  " : "", err->fix);
}

bool result_is_emulated(const struct result *result)
{
	return streq(json_get_text(json_object_get(result->json, "host"), "runs_on"), "emulator");
}

void result_set_metric(struct result *result, const char *phase, const struct metric *metric,
		       json_t *value)
{
	static const char *const better[] = {
		[BETTER_NEITHER] = "neither", [BETTER_HIGHER] = "higher", [BETTER_LOWER] = "lower"
	};
	auto_free char *name = xasprintf("%s.%s", phase, metric->name);
	json_t *entry = json_pack("{s:o, s:s, s:s}", "value", value, "unit", metric->unit, "better",
				  better[metric->better]);

	if (metric->timed && result_is_emulated(result))
		json_object_set_new(entry, "emulated", json_true());
	json_object_set_new(json_child(result->json, "metrics"), name, entry);
}

void result_set_unmeasured(struct result *result, const char *phase, const char *name,
			   const char *reason)
{
	auto_free char *key = xasprintf("%s.%s", phase, name);

	json_set_text(json_child(result->json, "unmeasured"), key, reason);
}

static char *render(const struct result *result, bool finished)
{
	struct result copy = { json_deep_copy(result->json), result->verdict };
	auto_free char *text = NULL;

	if (!finished)
		result_judge(&copy, copy.verdict == STATUS_FAIL ? STATUS_FAIL : STATUS_INTERRUPTED,
			     "the run had not ended when this was written");
	json_set_text(copy.json, "verdict", verdict_name(copy.verdict));
	json_object_set_new(copy.json, "finished", json_boolean(finished));
	text = json_dumps(copy.json, JSON_INDENT(2) | JSON_DIGITS);
	result_free(&copy);
	/* JSON escapes only some of what can steer a terminal. */
	return make_printable(xasprintf("%s\n", text));
}

int result_save(const struct result *result, struct folder *folder, bool finished,
		struct error *err)
{
	auto_free char *text = NULL;

	if (folder->relay_fd >= 0) {
		json_t *message = json_pack("{s:s, s:O, s:i, s:i, s:b}", "type", "result", "result",
					    result->json, "verdict", result->verdict, "latest",
					    result->latest, "finished", finished);

		return message_send(folder->relay_fd, message) ?
			       error_sys(err, "cannot hand the result out of the lab") :
			       0;
	}
	text = render(result, finished);
	if (finished)
		folder_reserve(folder, 0);
	if (file_replace(folder->dir, "result.json", text, 0666, err)) {
		folder->failed = error_wrap(err, "%s", folder->path);
		folder->err = *err;
		return -1;
	}
	if (!finished)
		folder_reserve(folder, 2 * strlen(text) + ROOM_TO_GROW);
	return 0;
}

bool result_adopt(struct result *result, const json_t *message)
{
	json_t *inner = json_object_get(message, "result");

	if (!message_is(message, "result") || !json_is_object(inner))
		return false;
	/* Our own start came first, and the lab's clock is not to be trusted. */
	json_object_del(inner, "started");
	/* It was given our scenario with overrides of our making. */
	json_object_del(inner, "scenario");
	json_object_del(inner, "fitted");
	json_object_update(result->json, inner);
	result->verdict = verdicts[gravity(json_get_count(message, "verdict"))].status;
	result->latest = verdicts[gravity(json_get_count(message, "latest"))].status;
	return true;
}
