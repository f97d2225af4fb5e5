// SPDX-License-Identifier: MIT
/* Tests the text on made-up results that only a run prints: summaries, variants, cover letters. */
#include "analysis/input/sources.h"
#include "campaign/cells.h"
#include "report/cover.h"
#include "report/summary/matrix-report.h"
#include "report/summary/summary.h"
#include "tests/unit/unit.h"

static struct phase_result *start(struct result *result, const char *phase_name,
				  const char *workload)
{
	struct phase_result *phase;

	if (!result->started) {
		result_init(result);
		result_set_host(result, json_pack("{s:i, s:s, s:s}", "page_size", 4096, "runs_on",
						  "emulator", "clock", "counted"));
	}
	phase = list_get(&result->phases, phase_name);
	phase->workload = xstrdup(workload);
	phase->complete = true;
	return phase;
}

static void measure(struct result *result, const char *phase, const char *name, uint64_t value)
{
	result_measure(result, phase, &(struct metric){ name, INSTRUCTIONS, "lower" },
		       number_count(value), value ? NULL : "no DAMON here");
	if (!strchr(name, '.'))
		strv_add(&list_find(&result->phases, phase)->reported, name);
}

static void make_costs(struct result *result, uint64_t evict)
{
	for_each_entry(name, ((const char *[]){ "small", "huge", NULL })) {
		evidence_add(&start(result, name, "cost")->work,
			     (struct evidence){ "pages", 5, ">=", 1, "pages" });
		measure(result, name, "lru_gen_old", 400);
		measure(result, name, "damon_old", 0);
	}
	measure(result, "small", "evict", evict);
}

static void a_summary_has_a_grid_of_costs_the_lock_and_the_profile(void **state)
{
	auto_free char *text = NULL, *doubted = NULL;
	struct result result = {};
	struct profile *profile;

	make_costs(&result, 9000);
	measure(&result, "small", "mmu_lock.aging.write.acquisitions", 12288);
	profile = &result.phases.items[1]->profile;
	profile->samples = number_count(200);
	*list_add(&profile->functions) = (struct profiled_function){ xstrdup("rmap_walk"), 10, 50 };
	text = summary_text(&result);
	assert_contains(text, "are instructions");
	assert_contains(text,
			"              small   huge\n"
			"lru_gen_old     400    400\n"
			"damon_old         -      -\n"
			"evict          9000\n"
			"Not measured: no DAMON here. All evidence of work holds in 2 phases.");
	assert_contains(text, "aging, write          12288      -        -\n");
	assert_contains(text, "rmap_walk      25.0%   5.0%\n");
	assert_null(strstr(text, "Evidence of work"));
	assert_null(strstr(text, "Emulated"));

	result.phases.items[1]->work.items[0]->value = 0;
	doubted = summary_text(&result);
	assert_contains(doubted, "Evidence of work in phase huge");
	result_free(&result);
}

static void variants_end_with_a_column_each(void **state)
{
	struct matrix_result matrix = { .folder = xstrdup("out"), .of_variants = true };
	auto_outcome struct outcome outcome = {};
	const char *text;

	for (uint64_t vcpus = 1; vcpus <= 2; vcpus++) {
		struct cell_result *cell = list_add(&matrix.cells);

		cell->name = xasprintf("vcpus-%d", (int)vcpus);
		start(&cell->result, "fault", "touch");
		measure(&cell->result, "fault", "latency", 10 * vcpus);
		measure(&cell->result, "fault", "mmu_lock.contentions", 7 * vcpus);
	}
	matrix_outcome(&outcome, &matrix);
	text = outcome.details;
	assert_contains(text, "vcpus-1   vcpus-2\nfault.latency        10        20\n");
	assert_contains(text, "mmu_lock.contentions         7        14\n");
	matrix_result_free(&matrix);
}

static void a_cover_letter_lists_what_changed_and_counts_the_rest(void **state)
{
	struct comparison cost = { samples_new(), { .gate = -1, .hide_emulated = true } };
	struct series_result series = { "v6.12", .command = xstrdup("kvmpress series") };
	struct series_arch *arch = list_add(&series.arches);
	struct result before = {}, after = {};
	auto_free char *text = NULL;
	struct error err;

	make_costs(&before, 9000);
	make_costs(&after, 9900);
	measure(&before, "small", "wall", 7);
	list_find(&before.metrics, "small.wall")->emulated = true;
	for (int run = 0; run < 2; run++) {
		samples_borrow(cost.samples, &before, "base", "");
		samples_borrow(cost.samples, &after, "tip", "");
	}
	assert_int_equal(comparison_make(&cost, &err), 0);
	arch->name = "riscv";
	list_add(&list_add(&arch->modes)->steps);
	text = report_cover(&series, &(struct arch_comparisons){ { cost } }, &(struct outcome){});
	assert_contains(text,
			"small.evict     9000    9900   +10.00%   +9.18% to +10.82%     worse");
	assert_contains(text, "Judged: 1 worse, 2 same.");
	assert_contains(text, "2 runs a side are enough");
	assert_contains(text, "Emulated times are left out");
	assert_null(strstr(text, "lru_gen_old"));
	assert_null(strstr(text, "wall"));
	comparison_free(&cost);
	result_free(&before);
	result_free(&after);
	series_result_free(&series);
}

RUN_TESTS(T(a_summary_has_a_grid_of_costs_the_lock_and_the_profile),
	  T(variants_end_with_a_column_each),
	  T(a_cover_letter_lists_what_changed_and_counts_the_rest))
