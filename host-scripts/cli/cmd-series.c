// SPDX-License-Identifier: MIT
/* kvmpress series. */
#include <stdio.h>

#include "analysis/gate-plan.h"
#include "analysis/gate.h"
#include "campaign/series.h"
#include "check/stress.h"
#include "cli/cmd-compare.h"
#include "cli/launch.h"
#include "cli/output-files.h"
#include "report/ci.h"
#include "report/lines/lines.h"
#include "report/report.h"
#include "report/show.h"
#include "report/words.h"
#include "result/series-outcome.h"
#include "support/interrupt.h"

#define HTML_PAGE "series.html"

struct page {
	const struct series_result *result;
	struct arch_comparisons *compared; /* for each architecture */
	struct outcome outcome;
};

static int judge_arch(struct page *page, size_t index, double gate, struct error *err)
{
	static const char *const titles[] = {
		[SERIES_COST] = "Cost", [SERIES_RECLAIM] = "Reclaim"
	};
	const struct series_arch *arch = page->result->arches.items[index];

	for (size_t i = 0; i < SERIES_COMPARISONS && arch->compared[i]; i++) {
		auto_free char *name = xasprintf("%s on %s", titles[i], arch->name);
		struct outcome *part =
			outcome_add(page->outcome.parts.items[index], PART_COMPARISON, name);
		struct comparison *comparison = &page->compared[index].of[i];

		if (gate_judge_folder(comparison, arch->compared[i], BASE_LABEL, gate, part, err))
			return -1;
		part->details = words_outcome(comparison, part);
	}
	return 0;
}

/* A run that failed in a comparison counts too, although every check passed. */
static int judge(struct page *page, double gate, struct error *err)
{
	int code = 0;

	series_result_outcome(page->result, &page->outcome);
	for (size_t i = 0; i < page->result->arches.count && !code; i++)
		code = judge_arch(page, i, gate, err);
	series_result_fold(page->result, &page->outcome);
	return code;
}

static int write_files(const struct series_result *result, const struct series_pages *pages,
		       struct error *err)
{
	auto_text struct text warnings = {};
	const char *root = result->root;

	show_lines(&warnings, "", &result->warnings);
	list_for_each(arch, &result->arches) {
		auto_free char *name = xasprintf("%s/" FILE_LCOV, arch->name);

		if (arch->coverage.files.count &&
		    output_write_in(root, name, lines_lcov(&arch->coverage), err))
			return -1;
	}
	return output_write_in(root, FILE_COVER, xstrdup(pages->cover), err) ||
	       output_write_in(root, FILE_MARKED, xstrdup(pages->marked), err) ||
	       output_write_in(root, FILE_LCOV, lines_lcov(&result->coverage), err) ||
	       output_write_in(root, FILE_GITHUB, lines_for_github(&result->coverage), err) ||
	       output_write_in(root, FILE_GITLAB, lines_for_gitlab(&result->coverage), err) ||
	       output_write_in(root, HTML_PAGE, report_html_of_series(pages), err) ||
	       (warnings.length &&
		output_write_in(root, FILE_WARNINGS, make_printable(text_steal(&warnings)), err));
}

static int print_page(const struct arguments *arguments, struct page *page, struct error *err)
{
	auto_free char *marked = lines_marked_diff(page->result), *markdown = NULL;
	struct outcome *outcome = &page->outcome;
	struct series_pages pages;

	outcome->details = report_cover(page->result, page->compared, outcome);
	pages = (struct series_pages){ outcome->details, marked };
	markdown = markdown_of_series(outcome, &pages);
	fprintf(stderr,
		"the results are in %s, and " FILE_MARKED " there marks each changed line\n\n",
		page->result->root);
	fputs(outcome->details, stdout);
	if (write_files(page->result, &pages, err) ||
	    outputs_write(arguments, outcome, markdown, err))
		return -1;
	return outcome->verdict.status;
}

/* What has @broken takes nothing away from a step that had failed before. */
static int conclude(const struct arguments *arguments, const struct series_result *result,
		    double gate, bool broken, struct error *err)
{
	struct page page = { result, xcalloc(result->arches.count, sizeof(*page.compared)) };
	struct error later;
	int code = judge(&page, gate, broken ? &later : err);

	if (broken)
		announce_resumable(result->root);
	if ((broken || code) && page.outcome.verdict.status == STATUS_FAIL &&
	    err->status != STATUS_INTERRUPTED) {
		verdict_add(&page.outcome.verdict, STATUS_ERROR, "The rest was not done: %s",
			    err->text);
		broken = false;
		code = 0;
	}
	code = broken || code ? -1 : print_page(arguments, &page, err);
	for (size_t i = 0; i < result->arches.count; i++)
		for (size_t which = 0; which < SERIES_COMPARISONS; which++)
			comparison_free(&page.compared[i].of[which]);
	outcome_free(&page.outcome);
	free(page.compared);
	return code;
}

/* No page of an earlier command may stand beside these runs. */
static void remove_pages(const char *root)
{
	for_each_entry(name, STRINGS(FILE_COVER, HTML_PAGE, FILE_MARKED, FILE_LCOV, FILE_GITHUB,
				     FILE_GITLAB, FILE_WARNINGS)) {
		auto_free char *path = xasprintf("%s/%s", root, name);

		unlink(path);
	}
}

static int check_order(const struct arguments *arguments, struct error *err)
{
	const struct build_order *build = &arguments->build;
	bool range = strstr(build->revision ?: "", "..");

	if (arguments->no_cost && strv_contains(&arguments->line.given, "runs"))
		return error_usage(err, "--no-cost does no runs, so it excludes --runs");
	if (arguments->no_cost && arguments->fail_if_worse)
		return error_usage(err,
				   "--no-cost compares nothing, so it excludes --fail-if-worse");
	if (arguments->fail_if_worse && gate_check_rounds(arguments->ab.rounds, err))
		return -1;
	strv_for_each(dimension, &arguments->matrix)
		if (strcasecmp(dimension, "mmu") != 0)
			return error_usage(err,
					   "--matrix: series takes only mmu; give keys with --set");
	if (range != !!build->patches.count)
		return 0;
	error_usage(err, "give the patches either as a range of commits or with --patch");
	return error_fix(err, "as in: kvmpress series ~/linux HEAD~3..HEAD");
}

static uint64_t count_cost_runs(const struct arguments *arguments)
{
	if (arguments->no_cost)
		return 0;
	return strv_contains(&arguments->line.given, "runs") ? arguments->ab.rounds : COUNTED_RUNS;
}

static int series(struct arguments *arguments, struct error *err)
{
	struct series_order order = { arguments->build,	       arguments->spec,
				      arguments->arches,       count_cost_runs(arguments),
				      arguments->each,	       arguments->fail_if_worse,
				      arguments->matrix.count, arguments->no_reclaim,
				      arguments->reuse_base };
	auto_source struct kernel_source source = {};
	struct series_result result = {};
	double gate = -1;
	int code;

	order.checks.task = &stress_task;
	order.checks.arch = NULL;
	if (!order.checks.tier && !order.checks.only.count)
		order.checks.tier = "exact";
	interrupt_catch();
	code = check_order(arguments, err) ?: compare_parse_gate(arguments, &gate, err);
	code = code  ?:
		       parse_percent("--min-coverage", arguments->min_coverage, 100,
				     &result.least_coverage, err);
	order.more = compare_more_rounds(arguments, gate);
	code = code ?: series_run(&order, &source, &result, announce_verdict, err);
	if (result.root) {
		remove_pages(result.root);
		code = conclude(arguments, &result, gate, code, err);
	}
	series_result_free(&result);
	return code;
}

const struct command series_command = {
	.name = "series",
	.summary = "Build, check and compare a patch series, and write a page for its cover letter",
	.example = "kvmpress series ~/linux HEAD~3..HEAD --each -o v2",
	.words = A_SOURCE_AND_RANGE,
	.flags = FLAGS_BUILD FLAGS_CI
	"arch... each tier only seed duration set matrix kvm runs no-cost no-reclaim reuse-base fail-if-worse fail-if-mendable min-coverage output",
	.run = series,
};
