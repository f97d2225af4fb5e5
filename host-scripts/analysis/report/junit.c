// SPDX-License-Identifier: MIT
#include "analysis/gate.h"
#include "analysis/report/ci.h"
#include "analysis/report/words.h"
#include "analysis/summary.h"
#include "result/checks.h"

struct suite {
	const char *name;
	struct text cases;
	size_t tests, failures, errors, skipped;
};

/* What proves nothing is an error, so that no CI shows it as green. */
static void add_case(struct suite *suite, const char *name, const char *verdict,
		     const char *message, const char *output)
{
	bool fail = streq(verdict, "fail"), skip = streq(verdict, "skip"),
	     pass = streq(verdict, "pass");
	const char *tag = fail ? "failure" : skip ? "skipped" : "error";
	struct text *out = &suite->cases;

	suite->tests++;
	suite->failures += fail;
	suite->skipped += skip;
	suite->errors += !fail && !skip && !pass;
	text_addf(out, "<testcase classname=\"");
	add_markup(out, suite->name);
	text_addf(out, "\" name=\"");
	add_markup(out, name);
	text_addf(out, "\">");
	if (!pass) {
		text_addf(out, "<%s message=\"%s: ", tag, verdict);
		add_markup(out, message);
		text_addf(out, "\"/>");
	}
	text_addf(out, "<system-out>");
	add_markup(out, output);
	text_addf(out, "</system-out></testcase>\n");
}

/* The last case is the whole, so that the file agrees with the exit code. */
static char *finish(struct suite *suite, const char *name, const struct result *verdict,
		    const char *output)
{
	struct text out = {};

	add_case(suite, name, verdict_name(verdict->verdict),
		 json_text_at(verdict->json, "reasons/0"), output);
	text_addf(&out,
		  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites><testsuite name=\"");
	add_markup(&out, suite->name);
	text_addf(
		&out,
		"\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n%s</testsuite></testsuites>\n",
		suite->tests, suite->failures, suite->errors, suite->skipped, suite->cases.data);
	text_free(&suite->cases);
	return text_steal(&out);
}

char *junit_of_result(const struct result *result)
{
	auto_free char *name = xasprintf("kvmpress %s", json_get_text(result->json, "label"));
	auto_free char *summary = summary_text(result);
	struct suite suite = { name };
	json_t *check;
	size_t i;

	json_array_foreach(checks_of(result), i, check) {
		auto_free char *details = check_details(check);

		add_case(&suite, json_get_text(check, "name"), json_get_text(check, "verdict"),
			 json_text_at(check, "reasons/0"), details);
	}
	return finish(&suite, json_text_at(result->json, "scenario/name"), result, summary);
}

char *junit_of_comparison(const struct comparison *comparison, double percent,
			  const struct result *verdict)
{
	auto_free char *ending = summary_verdict(verdict);
	struct suite suite = { "kvmpress compare" };
	auto_strv struct strv caveats = {};
	auto_text struct text output = {};

	for_each_row(row, comparison) {
		for (size_t i = 1; row->judged && i < comparison->labels.count; i++) {
			auto_free char *subject = words_subject(row),
				       *finding = words_finding(comparison, row, i);
			auto_free char *name = xasprintf("%s: %s", subject, row->sides[i].label);

			add_case(&suite, name,
				 verdict_name(percent < 0 ? STATUS_PASS :
							    gate_side(row, i, percent)),
				 finding, finding);
		}
	}
	words_caveats(comparison, &caveats);
	for (size_t i = 0; i < caveats.count; i++)
		text_addf(&output, "%s\n", caveats.items[i]);
	text_addf(&output, "%s", ending);
	return finish(&suite, "comparison", verdict, output.data);
}
