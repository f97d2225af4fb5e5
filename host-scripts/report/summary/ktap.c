// SPDX-License-Identifier: MIT
/* Writes checks, and the cells of a matrix, as KTAP. */
#include "report/summary/ktap.h"

#include "report/show.h"
#include "report/summary/matrix-report.h"
#include "report/summary/summary.h"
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

static void add_line(struct text *out, size_t number, const char *name,
		     const struct verdict *verdict)
{
	auto_free char *reason = verdict_headline(verdict), *safe = test_name(name);
	enum status status = verdict->status;

	text_addf(out, "%s %zu %s",
		  status == STATUS_PASS || status == STATUS_SKIP ? "ok" : "not ok", number, safe);
	if (status == STATUS_SKIP)
		text_addf(out, " # SKIP %s", reason);
	else if (status != STATUS_PASS && status != STATUS_FAIL)
		text_addf(out, " # ERROR %s: %s", verdict_name(status), reason);
	text_addf(out, "\n");
}

static void add_check(struct text *out, size_t number, const struct outcome *check)
{
	auto_free char *name = test_name(check->name);

	if (check->verdict.status != STATUS_SKIP || *next_line(check->details))
		add_comment(out, name, check->details);
	add_line(out, number, check->name, &check->verdict);
}

static char *write_checks(struct ktap *ktap, const struct result *result, size_t end)
{
	auto_outcome struct outcome run = {};
	struct text out = {};

	result_outcome(&run, result);
	for (; ktap->checks < end && check_has_ended(result->checks.items[ktap->checks]);
	     ktap->checks++) {
		if (!ktap->checks)
			text_addf(&out, "KTAP version 1\n1..%zu\n", run.parts.count);
		add_check(&out, ktap->checks + 1, run.parts.items[ktap->checks]);
	}
	return make_printable(text_steal(&out));
}

char *ktap_next(struct ktap *ktap, const struct result *result)
{
	return write_checks(ktap, result, MAX(checks_to_run(result), 1) - 1);
}

char *ktap_end(struct ktap *ktap, const struct result *result, const char *path)
{
	auto_free char *rest = write_checks(ktap, result, result->checks.count);
	auto_free char *summary = summary_of_checks(result);
	auto_free char *text = path ? xasprintf("%sresult: %s", summary, path) : NULL;
	auto_free char *comments = ktap_comment(text ?: summary);

	return xasprintf("%s%s", rest, comments);
}

char *ktap_of_cell(const struct matrix_result *matrix, size_t index, size_t total)
{
	const struct result *result = &matrix->cells.items[index]->result;
	auto_free char *name = test_name(matrix->cells.items[index]->name);
	auto_free char *summary = summary_of_checks(result);
	auto_outcome struct outcome cell = {};
	auto_text struct text nested = {};
	struct text out = {};

	result_outcome(&cell, result);
	if (!cell.parts.count)
		check_outcome(&cell, &(struct check_result){ cell.subject ?: "run", cell.verdict });
	text_addf(&nested, "KTAP version 1\n# Subtest: %s\n1..%zu\n", name, cell.parts.count);
	for (size_t i = 0; i < cell.parts.count; i++)
		add_check(&nested, i + 1, cell.parts.items[i]);
	add_comment(&nested, "", summary);
	if (!index)
		text_addf(&out, "KTAP version 1\n1..%zu\n", total);
	show_indented(&out, "  ", nested.data);
	add_line(&out, index + 1, name, &cell.verdict);
	return make_printable(text_steal(&out));
}
