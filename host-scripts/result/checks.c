// SPDX-License-Identifier: MIT
#include "result/checks.h"

#include "common/figure.h"

char *check_details(const json_t *check)
{
	struct text out = {};
	json_t *item;
	size_t i;

	json_array_foreach(json_object_get(check, "notes"), i, item)
		text_addf(&out, "%s\n", json_string_value(item) ?: "");
	json_array_foreach(json_object_get(check, "figures"), i, item) {
		auto_free char *line = figure_describe(item);

		/* One that does not hold is among the reasons. */
		if (json_get_bool(item, "holds"))
			text_addf(&out, "%s\n", line);
	}
	json_array_foreach(json_object_get(check, "reasons"), i, item)
		text_addf(&out, "%s\n", json_string_value(item) ?: "");
	return text_steal(&out);
}

void checks_list(struct result *result, const struct strv *names)
{
	json_t *checks = json_array();

	for (size_t i = 0; i < names->count; i++)
		json_array_append_new(checks,
				      json_pack("{s:s, s:[], s:[], s:[]}", "name", names->items[i],
						"reasons", "figures", "notes"));
	json_object_set_new(result->json, "checks", checks);
}

void check_end(struct result *result, json_t *check, const struct result *findings)
{
	json_t *reason;
	size_t i;

	json_set_text(check, "verdict", verdict_name(findings->verdict));
	json_array_foreach(json_object_get(findings->json, "reasons"), i, reason) {
		json_array_append(json_object_get(check, "reasons"), reason);
		if (findings->verdict != STATUS_SKIP)
			result_judge(result, findings->verdict, "%s: %s",
				     json_get_text(check, "name"), json_string_value(reason));
	}
}

static void end_with(json_t *check, enum status verdict, const char *reason)
{
	json_set_text(check, "verdict", verdict_name(verdict));
	json_array_append_new(json_object_get(check, "reasons"), json_text(reason));
}

void checks_close(struct result *result)
{
	json_t *reasons = json_object_get(result->json, "reasons"), *check;
	const char *cause =
		json_string_value(json_array_get(reasons, json_array_size(reasons) - 1));
	enum status latest = result->latest;
	bool blamed = false, all_skipped = true;
	size_t i;

	json_array_foreach(checks_of(result), i, check) {
		bool crash_in_log =
			latest == STATUS_FAIL && streq(json_get_text(check, "name"), LOG_CHECK);

		if (!check_has_ended(check)) {
			if (!blamed || crash_in_log || latest == STATUS_SKIP)
				end_with(check, latest ?: STATUS_ERROR,
					 cause ?: "it was never started");
			else
				end_with(check, STATUS_SKIP, "the run ended before it");
			blamed = true;
		}
		blamed |= streq(json_get_text(check, "verdict"), verdict_name(STATUS_INTERRUPTED));
		all_skipped &= streq(json_get_text(check, "verdict"), verdict_name(STATUS_SKIP));
	}
	if (all_skipped && result->verdict == STATUS_PASS)
		result_judge(result, STATUS_SKIP, "every check was skipped");
}
