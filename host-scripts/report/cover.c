// SPDX-License-Identifier: MIT
/* Writes what kvmpress series found as one page: verdict, checks, lines and comparisons. */
#include "report/cover.h"

#include "coverage/advice.h"
#include "coverage/chosen-lines.h"
#include "coverage/diff.h"
#include "report/lines/lines.h"
#include "report/table/tabulate.h"
#include "report/tested.h"
#include "report/words.h"
#include "report/wrap.h"
#include "result/checks.h"
#include "result/host-settings.h"

/* A large series must still fit on the page. */
#define MOST_NAMES 24
#define MOST_REASONS 12
#define MOST_WARNINGS 4

/* It goes on with the last line of @out, if it fits there. */
static void add_left_out(struct text *out, const struct result *result)
{
	const char *line = strrchr(out->data, '\n') ?: out->data;
	auto_free char *words = NULL;
	size_t count = 0;

	list_for_each(check, &result->checks)
		count += check_parts_left_out(check);
	if (!count)
		return;
	words = xasprintf("%zu part%s left out", count, plural(count));
	text_addf(out, ",%s%s", strlen(line) + strlen(words) < MAIL_WIDTH ? " " : "\n    ", words);
}

static void add_counts(struct text *out, const struct result *result)
{
	static const enum status order[] = { STATUS_PASS, STATUS_FAIL, STATUS_INVALID, STATUS_ERROR,
					     STATUS_SKIP };
	const char *joint = "";

	for (size_t i = 0; i < ARRAY_SIZE(order); i++) {
		size_t count = 0;

		list_for_each(check, &result->checks)
			count += check->verdict.status == order[i];
		if (count)
			text_addf(out, "%s%zu %s", joint, count, verdict_name(order[i]));
		joint = count ? ", " : joint;
	}
	add_left_out(out, result);
	text_addf(out, "\n");
}

/* A failure that the step before has too is only counted. */
static void add_changes(struct text *out, const struct series_mode *mode,
			const struct series_step *before, const struct series_step *step)
{
	list_for_each(check, &step->result.checks) {
		const struct check_result *was =
			before ? list_find(&before->result.checks, check->name) : NULL;
		enum change_in_check change = series_compare_check(mode, check);
		auto_free char *reason = verdict_headline(&check->verdict);

		if (was && was->verdict.status == check->verdict.status)
			continue;
		if (change == CHECK_FIXED)
			wrap_prose(out, "    ", "fixes %s", check->name);
		else if (change == CHECK_BROKEN)
			wrap_prose(out, "    ", "NEW failure of %s: %s", check->name, reason);
		else if (change == CHECK_FAILS_ALONE)
			wrap_prose(out, "    ", "failure of %s: %s", check->name, reason);
		else if (change != CHECK_AS_BEFORE && check->verdict.status != STATUS_SKIP)
			wrap_prose(out, "    ", "%s of %s: %s",
				   change == CHECK_UNPROVED ? "no result" : "old failure",
				   check->name, reason);
	}
}

static void add_skipped(struct text *out, const struct result *tip)
{
	auto_free char *names = checks_list_skipped(tip);

	if (names)
		wrap_prose(out, "  ", "skipped: %s", names);
}

static void add_unmet(struct text *out, const struct series_arch *arch)
{
	auto_text struct text options = {};

	for (size_t i = 0; i < MIN(arch->unmet.count, MOST_NAMES); i++)
		text_addf(&options, "%s%s", i ? "; " : "", arch->unmet.items[i]);
	if (arch->unmet.count > MOST_NAMES)
		text_addf(&options, "; and %zu more", arch->unmet.count - MOST_NAMES);
	if (options.length)
		wrap_prose(out, "  ", "options that did not take: %s", options.data);
}

/* In a further mode, the steps before the tip are of interest only if they do not pass. */
static void add_steps(struct text *out, const struct series_result *result,
		      const struct series_mode *mode)
{
	const struct series_step *before = NULL;

	list_for_each(step, &mode->steps) {
		const char *error = step->compile_error ? next_line(step->compile_error) : NULL;
		auto_text struct text name = {};

		if (mode->mmu && step != series_tip(mode) && !step->result.verdict.status)
			continue;
		if (step->number)
			text_addf(&name, "after %zu/%zu", step->number, result->titles.count);
		text_addf(&name, "%s%s%s:", step->number ? "" : "base", mode->mmu ? ", with " : "",
			  mode->mmu ?: "");
		text_addf(out, "  %-12s ", name.data);
		if (error) {
			error += strspn(error, " ");
			text_addf(out, "does not compile\n");
			wrap_prose(out, "    ", "%.*s", (int)strcspn(error, "\n"), error);
			continue;
		}
		add_counts(out, &step->result);
		add_changes(out, mode, before, step);
		before = step;
	}
}

static void add_checks(struct text *out, const struct series_result *result,
		       const struct series_arch *arch)
{
	const struct series_mode *first = series_first_mode(arch);
	const json_t *host = first->steps.items[0]->result.host;
	auto_free char *tested = describe_tested(arch);
	auto_free char *settings = host_settings_describe(series_tip(first)->result.host);

	wrap_prose(out, "", "Checks on %s (Linux %s, %s):", arch->name,
		   json_get_text(host, "kernel"),
		   streq(json_get_text(host, "runs_on"), "emulator") ? "emulated" : "in a VM");
	list_for_each(mode, &arch->modes)
		add_steps(out, result, mode);
	add_skipped(out, &series_tip(first)->result);
	add_unmet(out, arch);
	if (settings)
		wrap_prose(out, "  ", "The host had %s.", settings);
	if (series_changes_nothing(first))
		text_addf(out, "  The patches change nothing in this kernel.\n");
	else if (tested)
		wrap_prose(out, "  ", "%s", tested);
}

static void add_lines(struct text *out, const struct series_result *result,
		      const struct series_arch *arch)
{
	auto_text struct text lines = {};

	lines_summary(&lines, arch->name, &arch->coverage, &result->coverage);
	if (lines.length)
		text_addf(out, "\n%s", lines.data);
}

static void add_names(struct text *out, const char *title, const struct strv *names)
{
	auto_text struct text all = {};

	for (size_t i = 0; i < MIN(names->count, MOST_WARNINGS); i++)
		text_addf(&all, "%s%s", i ? ", " : "", names->items[i]);
	if (names->count > MOST_WARNINGS)
		text_addf(&all, ", and %zu more", names->count - MOST_WARNINGS);
	if (names->count)
		wrap_prose(out, "", "%s: %s", title, all.data);
}

/* Those with a lab, whose files the patches touch. */
static void add_other_arches(struct text *out, const struct series_result *result)
{
	auto_strv struct strv named = {};

	list_for_each(file, &result->files) {
		auto_free char *folder = arch_folder_of(file->name);
		const struct arch *arch = folder ? arch_of_folder(folder) : NULL;

		if (!arch || list_find(&result->arches, arch->name) ||
		    strv_contains(&named, folder) || file->in_lab)
			continue;
		strv_add(&named, folder);
		text_addf(out, "To test the changes in arch/%s, add --arch %s.\n", folder,
			  arch->name);
	}
}

static void add_files(struct text *out, const struct series_result *result)
{
	auto_strv struct strv apart = {}, in_part = {}, programs = {};
	auto_text struct text lines = {};

	list_for_each(file, &result->files)
		if (file->config && !file->in_lab)
			strv_addf(&apart, "%s (%s)", file->name, file->config);
		else if (file->in_lab && file->obstacle)
			strv_add(&in_part, file->name);
	for_each_diff_line(walk, result->diff ?: "")
		if (!walk.sign && walk.in_hunk && walk.new_file && is_program_code(walk.new_file) &&
		    !strv_contains(&programs, walk.new_file))
			strv_add(&programs, walk.new_file);
	add_names(&lines, "Only compiled", &apart);
	add_names(&lines, "Compiled only as far as the lab's #ifs go", &in_part);
	add_other_arches(&lines, result);
	add_names(&lines, "No part of the kernel, and not built", &programs);
	if (result->warnings.count)
		text_addf(&lines, "New compiler warnings: %zu\n", result->warnings.count);
	for (size_t i = 0; i < MIN(result->warnings.count, MOST_WARNINGS); i++)
		wrap_prose(&lines, "  ", "%.200s", result->warnings.items[i]);
	if (result->warnings.count > MOST_WARNINGS)
		text_addf(&lines, "  " FILE_WARNINGS " has the rest.\n");
	if (lines.length)
		text_addf(out, "\n%s", lines.data);
}

static void add_cost(struct text *out, const char *arch, const struct comparison *cost)
{
	const char *scenario = samples_first_run(cost->samples, NULL)->result.scenario.name;
	auto_grids struct grids grids = {};
	auto_strv struct strv remarks = {};

	text_addf(out, "\n");
	wrap_prose(out, "", "Cost on %s%s%s:", arch, scenario ? ", in the scenario " : "",
		   scenario ?: "");
	if (cost->hidden)
		text_addf(out, "Emulated times are left out; kvmpress report --all shows them.\n");
	if (!cost->contrasts.count) {
		text_addf(out, "  Nothing could be compared.\n");
		return;
	}
	for_each_view(view, cost)
		tabulate_changes(&grids, &view);
	grids_to_text(out, &grids, MAIL_WIDTH);
	/* The remarks follow without the grid's empty line. */
	out->length--;
	words_remarks(cost, &remarks);
	strv_for_each(line, &remarks)
		wrap_prose(out, "", "%s", line);
}

static void add_reclaim(struct text *out, const char *arch, const struct comparison *reclaim)
{
	auto_text struct text changes = {};
	size_t same = 0;

	list_for_each(contrast, &reclaim->contrasts) {
		const struct side *side = contrast->side;

		same += side->same;
		if (side->same || contrast->base->unmeasured)
			continue;
		text_addf(&changes, "%s%.*s %s (%s)", changes.length ? ", " : "",
			  (int)strcspn(contrast->row->metric, "."), contrast->row->metric,
			  show_percent(side->mean_change).s,
			  side->compared ? judgement_names[side->judgement] : "missing");
	}
	if (same && changes.length)
		text_addf(&changes, "; the same in %zu other phase%s", same, plural(same));
	else if (same)
		text_addf(&changes, "the same in all %zu judged phases", same);
	text_addf(out, "\n");
	wrap_prose(out, "", "Refaults on %s, in the scenario reclaim-quality: %s.", arch,
		   changes.data ?: "nothing could be compared");
}

static void add_verdict(struct text *out, const struct outcome *outcome)
{
	auto_free char *headline = outcome_headline(outcome);
	const struct strv *reasons = &outcome->verdict.reasons;

	wrap_prose(out, "", "kvmpress " KVMPRESS_VERSION ": %s", headline);
	for (size_t i = 0; i < MIN(reasons->count, MOST_REASONS); i++)
		wrap_prose(out, "", "%s", reasons->items[i]);
	if (reasons->count > MOST_REASONS)
		text_addf(out, "There are %zu more reasons.\n", reasons->count - MOST_REASONS);
}

char *report_cover(const struct series_result *result, const struct arch_comparisons *compared,
		   const struct outcome *outcome)
{
	struct text out = {};

	add_verdict(&out, outcome);
	text_addf(&out, "\n");
	wrap_prose(&out, "", "Base: %s", result->base);
	for (size_t i = 0; i < result->titles.count; i++)
		if (i < MOST_NAMES || i + 1 == result->titles.count)
			wrap_prose(&out, "  ", "%zu/%zu %s", i + 1, result->titles.count,
				   result->titles.items[i]);
	add_files(&out, result);
	for (size_t i = 0; i < result->arches.count; i++) {
		const struct series_arch *arch = result->arches.items[i];

		if (!series_first_mode(arch)->steps.count)
			continue;
		text_addf(&out, "\n");
		add_checks(&out, result, arch);
		add_lines(&out, result, arch);
		if (compared[i].of[SERIES_COST].samples)
			add_cost(&out, arch->name, &compared[i].of[SERIES_COST]);
		if (compared[i].of[SERIES_RECLAIM].samples)
			add_reclaim(&out, arch->name, &compared[i].of[SERIES_RECLAIM]);
	}
	text_addf(&out, "\nTo repeat this:\n");
	wrap_command(&out, result->command);
	return make_printable(text_steal(&out));
}
