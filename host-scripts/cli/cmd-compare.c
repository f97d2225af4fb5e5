// SPDX-License-Identifier: MIT
/* kvmpress compare. */
#include "cli/cmd-compare.h"

#include "analysis/gate.h"
#include "cli/output-files.h"
#include "common/units.h"
#include "report/ci.h"
#include "report/report.h"
#include "report/summary/summary.h"
#include "report/words.h"

int parse_percent(const char *flag, const char *given, double most, double *percent,
		  struct error *err)
{
	auto_free char *number = xstrdup(given ?: "");

	if (has_suffix(number, "%"))
		*strrchr(number, '%') = '\0';
	return given && parse_real(number, 0, most, percent, err) ? error_wrap(err, "%s", flag) : 0;
}

int compare_parse_gate(const struct arguments *arguments, double *percent, struct error *err)
{
	*percent = -1;
	return parse_percent("--fail-if-worse", arguments->fail_if_worse, 1000, percent, err);
}

struct more_rounds compare_more_rounds(const struct arguments *arguments, double gate)
{
	bool wanted = gate >= 0 && !strv_contains(&arguments->line.given, "runs");

	return (struct more_rounds){ wanted ? gate_is_undecided : NULL, gate };
}

int compare_load(struct comparison *comparison, const struct arguments *arguments,
		 const struct strv *inputs, struct comparison_options options, struct error *err)
{
	options.patterns = arguments->metrics.count ? &arguments->metrics : NULL;
	options.all = arguments->all;
	return comparison_load(comparison, inputs, &options, err);
}

static int print_comparison(const struct arguments *arguments, const struct comparison *comparison,
			    struct error *err)
{
	auto_free char *text = NULL, *ending = NULL, *markdown = NULL;
	auto_outcome struct outcome outcome = {};
	const struct verdict *verdict = &outcome.verdict;
	auto_strv struct strv shown = {};

	gate_judge(comparison, &outcome);
	outcome.details = words_outcome(comparison, &outcome);
	text = arguments->json ? report_json(comparison, verdict) : report_text(comparison);
	words_reasons(comparison, verdict, &shown);
	ending = summary_verdict(&outcome, arguments->json ? &verdict->reasons : &shown);
	printf("%s%s", text,
	       !arguments->json && !verdict->status && arguments->fail_if_worse ? ending : "");
	fflush(stdout);
	if (verdict->status)
		fprintf(stderr, "kvmpress: %s", ending);
	markdown = arguments->markdown ? markdown_of_comparison(comparison, &outcome) : NULL;
	return outputs_write(arguments, &outcome, markdown, err) ?: (int)verdict->status;
}

int compare_inputs(const struct arguments *arguments, const struct strv *inputs,
		   const struct comparison_options *options, struct error *err)
{
	struct comparison comparison;
	int code = compare_load(&comparison, arguments, inputs, *options, err) ?:
			   print_comparison(arguments, &comparison, err);

	comparison_free(&comparison);
	return code;
}

static int compare(struct arguments *arguments, struct error *err)
{
	struct comparison_options options = { arguments->base };

	return compare_parse_gate(arguments, &options.gate, err) ?:
		       compare_inputs(arguments, &arguments->line.words, &options, err);
}

const struct command compare_command = {
	.name = "compare",
	.summary = "Compare results, and say whether they really differ",
	.example = "kvmpress compare before/ after/ --fail-if-worse 5",
	.words = INPUTS,
	.flags = FLAGS_CI "base metric all json fail-if-worse",
	.run = compare,
};
