// SPDX-License-Identifier: MIT
/* Writes checks, and the cells of a matrix, as KTAP. */
#include "analysis/ktap.h"

#include "analysis/matrix-report.h"
#include "analysis/show.h"
#include "analysis/summary.h"
#include "result/checks.h"

static void add_comment(struct text *out, const char *name, const char *text)
{
	for_each_line(line, text)
		text_addf(out, "#%s%s%s%s%.*s\n", *name ? " " : "", name, *name ? ":" : "",
			  *line == '\n' ? "" : " ", (int)strcspn(line, "\n"), line);
}

char *ktap_comment(const char *text)
{
	struct text out = {};

	add_comment(&out, "", text);
	return make_printable(text_steal(&out));
}

/* KTAP has no escapes, and a test's name ends at a '#' or a newline. */
static char *test_name(const char *name)
{
	char *safe = xstrdup(name);

	for (char *at = safe; (at = strpbrk(at, "#\n"));)
		*at = '_';
	return safe;
}

static void add_outcome(struct text *out, size_t number, const char *name,
			const struct verdict *verdict)
{
	auto_free char *reason = verdict_headline(verdict);
	enum status status = verdict->status;

	text_addf(out, "%s %zu %s",
		  status == STATUS_PASS || status == STATUS_SKIP ? "ok" : "not ok", number, name);
	if (status == STATUS_SKIP)
		text_addf(out, " # SKIP %s", reason);
	else if (status != STATUS_PASS && status != STATUS_FAIL)
		text_addf(out, " # ERROR %s: %s", verdict_name(status), reason);
	text_addf(out, "\n");
}

static void add_check(struct text *out, size_t number, const struct check_result *check)
{
	auto_free char *name = test_name(check->name), *details = check_details(check);

	if (check->verdict.status != STATUS_SKIP || *next_line(details))
		add_comment(out, name, details);
	add_outcome(out, number, name, &check->verdict);
}

char *ktap_next(struct ktap *ktap, const struct result *result)
{
	struct check_result **checks = result->checks.items;
	struct text out = {};

	for (; ktap->checks < result->checks.count && check_has_ended(checks[ktap->checks]);
	     ktap->checks++) {
		if (!ktap->checks)
			text_addf(&out, "KTAP version 1\n1..%zu\n", result->checks.count);
		add_check(&out, ktap->checks + 1, checks[ktap->checks]);
	}
	return make_printable(text_steal(&out));
}

char *ktap_end(const struct result *result, const char *path)
{
	auto_free char *summary = summary_brief(result);
	auto_free char *text = path ? xasprintf("%sresult: %s", summary, path) : NULL;

	return ktap_comment(text ?: summary);
}

char *ktap_of_cell(const struct matrix_result *matrix, size_t index, size_t total)
{
	const struct result *result = &matrix->cells.items[index]->result;
	const struct check_result run = { result->scenario.name ?: "run", result->verdict };
	auto_free char *name = test_name(matrix->cells.items[index]->name);
	auto_free char *summary = summary_brief(result);
	auto_text struct text nested = {};
	struct text out = {};

	text_addf(&nested, "KTAP version 1\n# Subtest: %s\n1..%zu\n", name,
		  MAX(result->checks.count, 1));
	for (size_t i = 0; i < result->checks.count; i++)
		add_check(&nested, i + 1, result->checks.items[i]);
	if (!result->checks.count)
		add_check(&nested, 1, &run);
	add_comment(&nested, "", summary);
	if (!index)
		text_addf(&out, "KTAP version 1\n1..%zu\n", total);
	show_indented(&out, "  ", nested.data);
	add_outcome(&out, index + 1, name, &result->verdict);
	return make_printable(text_steal(&out));
}
