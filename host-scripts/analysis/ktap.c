// SPDX-License-Identifier: MIT
#include "analysis/ktap.h"

#include "analysis/summary.h"
#include "result/checks.h"

static void add_comment(struct text *out, const char *name, const char *text)
{
	for_each_line(line, text ?: "")
		text_addf(out, "#%s%s%s%s%.*s\n", *name ? " " : "", name, *name ? ":" : "",
			  *line == '\n' ? "" : " ", (int)strcspn(line, "\n"), line);
}

static void add_check(struct text *out, size_t number, const json_t *check)
{
	const char *name = json_get_text(check, "name"), *verdict = json_get_text(check, "verdict");
	const char *reason = json_text_at(check, "reasons/0");
	bool skip = streq(verdict, "skip"), pass = streq(verdict, "pass");
	auto_free char *details = check_details(check);

	if (!skip || *next_line(details))
		add_comment(out, name, details);
	text_addf(out, "%s %zu %s", pass || skip ? "ok" : "not ok", number, name);
	if (skip)
		text_addf(out, " # SKIP %.*s", (int)strcspn(reason, "\n"), reason);
	else if (!pass && !streq(verdict, "fail"))
		text_addf(out, " # ERROR %s", verdict);
	text_addf(out, "\n");
}

char *ktap_next(struct ktap *ktap, const struct result *result)
{
	const json_t *checks = checks_of(result);
	struct text out = {};

	for (; check_has_ended(json_array_get(checks, ktap->checks)); ktap->checks++) {
		if (!ktap->checks)
			text_addf(&out, "KTAP version 1\n1..%zu\n", json_array_size(checks));
		add_check(&out, ktap->checks + 1, json_array_get(checks, ktap->checks));
	}
	return make_printable(text_steal(&out));
}

char *ktap_end(const struct result *result, const char *path)
{
	auto_free char *host = summary_host(result), *costs = summary_costs(result);
	auto_free char *ending = summary_ending(result);
	struct text out = {};

	add_comment(&out, "", host);
	add_comment(&out, "", costs);
	add_comment(&out, "", ending);
	if (path)
		text_addf(&out, "# result: %s\n", path);
	return make_printable(text_steal(&out));
}
