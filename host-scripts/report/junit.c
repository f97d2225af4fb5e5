// SPDX-License-Identifier: MIT
/* Writes an outcome as JUnit's XML. */
#include "report/ci.h"
#include "report/words.h"

struct suite {
	const char *name;
	struct text cases;
	size_t tests, failures, errors, skipped;
	double seconds;
};

struct document {
	struct text suites;
	double seconds;
	enum status root;
	bool root_is_shown; /* some suite has the same verdict */
};

/* What proves nothing is an error, so that no CI shows it as green. */
static void add_case(struct suite *suite, const char *name, const struct outcome *outcome,
		     double seconds)
{
	enum status status = outcome->verdict.status;
	bool fail = status == STATUS_FAIL, skip = status == STATUS_SKIP;
	const char *tag = fail ? "failure" : skip ? "skipped" : "error";
	struct text *out = &suite->cases;

	suite->tests++;
	suite->failures += fail;
	suite->skipped += skip;
	suite->errors += !fail && !skip && status != STATUS_PASS;
	suite->seconds += seconds;
	add_markup(out, "<testcase classname=\"kvmpress ", suite->name, "\"");
	add_markup(out, " name=\"", name, "\"");
	text_addf(out, " time=\"%.0f\">", seconds);
	if (status != STATUS_PASS) {
		text_addf(out, "<%s message=\"%s", tag, verdict_name(status));
		add_markup(out, ": ", strv_first(&outcome->verdict.reasons) ?: "", "\"/>");
	}
	add_markup(out, "<system-out>", outcome->details ?: "", "</system-out></testcase>\n");
}

/* Its last case is the whole, which takes the time that the others do not account for. */
static void add_suite(struct document *document, const struct outcome *outcome)
{
	const char *subject = outcome->subject ?: "";
	struct suite suite = { *outcome->name ? outcome->name : subject };
	struct text *out = &document->suites;

	list_for_each(part, &outcome->parts)
		if (outcome_is_case(part))
			add_case(&suite, part->name, part, part->seconds.value);
	add_case(&suite, subject, outcome, fmax(outcome->seconds.value - suite.seconds, 0));
	add_markup(out, "<testsuite name=\"kvmpress ", suite.name, "\"");
	text_addf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
		  suite.tests, suite.failures, suite.errors, suite.skipped);
	text_addf(out, " time=\"%.0f\">\n%s</testsuite>", suite.seconds, suite.cases.data);
	text_free(&suite.cases);
	document->seconds += suite.seconds;
	document->root_is_shown |= outcome->verdict.status == document->root;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is five deep */
static void add_suites_below(struct document *document, const struct outcome *outcome)
{
	list_for_each(part, &outcome->parts) {
		add_suites_below(document, part);
		if (outcome_is_suite(part))
			add_suite(document, part);
	}
}

char *junit_of_outcome(const struct outcome *outcome)
{
	struct document document = { .root = outcome->verdict.status };
	auto_free char *suites = NULL;

	add_suites_below(&document, outcome);
	if (!document.root_is_shown)
		add_suite(&document, outcome);
	suites = text_steal(&document.suites);
	return xasprintf(
		"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites time=\"%.0f\">%s</testsuites>\n",
		document.seconds, suites);
}
