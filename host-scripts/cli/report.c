// SPDX-License-Identifier: MIT
#include "analysis/report/report.h"

#include "analysis/input/input.h"
#include "analysis/report/ci.h"
#include "analysis/report/words.h"
#include "cli/compare.h"

#define TO_STDOUT (OPTION_MAIL | OPTION_CSV | OPTION_BENCHMARK_JSON)

static int check_flags(const struct arguments *arguments, struct error *err)
{
	const char *better = arguments->better;

	if (__builtin_popcount(arguments->given & TO_STDOUT) > 1)
		return error_usage(err, "--mail, --csv and --benchmark-json all print; keep one");
	if (better && (!(arguments->given & OPTION_BENCHMARK_JSON) ||
		       (!streq(better, "higher") && !streq(better, "lower"))))
		return error_usage(
			err, "--better takes higher or lower, and goes with --benchmark-json");
	return 0;
}

static void print_caveats(const struct comparison *comparison)
{
	auto_strv struct strv lines = {};

	words_caveats(comparison, &lines);
	for (size_t i = 0; i < lines.count; i++)
		fprintf(stderr, "kvmpress: %s\n", make_printable(lines.items[i]));
}

static int put_out(const struct arguments *arguments, const struct comparison *comparison,
		   struct error *err)
{
	auto_free char *text = NULL;

	if (!comparison->labels.count)
		return error_set(err, STATUS_INVALID,
				 "no run counts, so there is nothing to report");
	if (arguments->html && output_write(arguments->html, report_html(comparison), err))
		return -1;
	if (arguments->markdown &&
	    output_write(arguments->markdown, markdown_of_comparison(comparison, NULL), err))
		return -1;
	if (arguments->given & OPTION_CSV)
		text = report_csv(comparison);
	else if (arguments->given & OPTION_BENCHMARK_JSON)
		text = report_benchmark(comparison, arguments->better);
	else if ((arguments->given & OPTION_MAIL) || (!arguments->html && !arguments->markdown))
		text = report_mail(comparison);
	fputs(text ?: "", stdout);
	return STATUS_PASS;
}

static int report(const struct arguments *arguments, struct error *err)
{
	struct comparison comparison = {};
	struct samples samples;
	int code = -1;

	samples_init(&samples);
	if (!check_flags(arguments, err) && !samples_load(&samples, &arguments->inputs, err) &&
	    !comparison_make(&comparison, &samples, arguments->base, USUAL_INTEREST, err)) {
		code = put_out(arguments, &comparison, err);
		print_caveats(&comparison);
	}
	comparison_free(&comparison);
	samples_free(&samples);
	return code;
}

const struct command report_command = {
	.name = "report",
	.summary = "Write results up for a mail, a browser, a spreadsheet or a trend",
	.example = "kvmpress report --mail --html report.html results/",
	.options = OPTION_INPUTS | OPTION_BASE | TO_STDOUT | OPTION_HTML | OPTION_MARKDOWN |
		   OPTION_BETTER,
	.run = report,
};
