// SPDX-License-Identifier: MIT
/* kvmpress report. */
#include "cli/cmd-compare.h"
#include "cli/output-files.h"
#include "common/file.h"
#include "common/units.h"
#include "report/ci.h"
#include "report/lines/lines.h"
#include "report/report.h"
#include "report/words.h"

static int check_flags(const struct arguments *arguments, struct error *err)
{
	const char *better = arguments->better;

	if (arguments->mail + arguments->csv + arguments->benchmark_json > 1)
		return error_usage(err, "--mail, --csv and --benchmark-json all print; keep one");
	if (better &&
	    (!arguments->benchmark_json || (!streq(better, "higher") && !streq(better, "lower"))))
		return error_usage(
			err, "--better takes higher or lower, and goes with --benchmark-json");
	return 0;
}

static int write_reports(const struct arguments *arguments, const struct comparison *comparison,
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
	if (arguments->csv)
		text = report_csv(comparison);
	else if (arguments->benchmark_json)
		text = report_benchmark(comparison, arguments->better);
	else if (arguments->mail || (!arguments->html && !arguments->markdown))
		text = report_mail(comparison);
	fputs(text ?: "", stdout);
	return STATUS_PASS;
}

static bool load_page(const char *folder, const char *name, struct text *page)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	return !file_load(AT_FDCWD, path, 256 * MIB, page) && page->length;
}

static int write_series(const struct arguments *arguments, const struct series_pages *pages,
			struct error *err)
{
	if (arguments->csv || arguments->benchmark_json || arguments->all || arguments->base ||
	    arguments->metrics.count) {
		error_usage(err, "the folder of a series has its page, and no metrics of its own");
		return error_fix(err, "give ARCH/cost within it");
	}
	if ((arguments->html && output_write(arguments->html, report_html_of_series(pages), err)) ||
	    (arguments->markdown &&
	     output_write(arguments->markdown, markdown_of_series(NULL, pages), err)))
		return -1;
	if (arguments->mail || (!arguments->html && !arguments->markdown))
		fputs(pages->cover, stdout);
	return STATUS_PASS;
}

static int report_comparison(struct arguments *arguments, struct error *err)
{
	const struct comparison_options options = { arguments->base, .gate = -1 };
	struct comparison comparison = {};
	auto_strv struct strv caveats = {};
	int code = compare_load(&comparison, arguments, &arguments->line.words, options, err);

	if (!code) {
		code = write_reports(arguments, &comparison, err);
		words_caveats(&comparison, &caveats);
	}
	strv_for_each(line, &caveats)
		fprintf(stderr, "kvmpress: %s\n", make_printable(line));
	comparison_free(&comparison);
	return code;
}

static int report(struct arguments *arguments, struct error *err)
{
	const struct strv *inputs = &arguments->line.words;
	auto_text struct text cover = {}, marked = {};

	if (check_flags(arguments, err))
		return -1;
	if (inputs->count != 1 || !load_page(inputs->items[0], FILE_COVER, &cover) ||
	    !load_page(inputs->items[0], FILE_MARKED, &marked))
		return report_comparison(arguments, err);
	return write_series(arguments,
			    &(struct series_pages){ make_printable(cover.data), marked.data }, err);
}

const struct command report_command = {
	.name = "report",
	.summary = "Write results up for a mail, a browser, a spreadsheet or a trend",
	.example = "kvmpress report --mail --html report.html results/",
	.words = INPUTS,
	.flags = "base metric all mail csv benchmark-json better html markdown",
	.run = report,
};
