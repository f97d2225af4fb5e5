// SPDX-License-Identifier: MIT
#include "cli/compare.h"

#include "analysis/gate.h"
#include "analysis/input/input.h"
#include "analysis/report/ci.h"
#include "analysis/report/report.h"
#include "analysis/summary.h"
#include "common/units.h"

int compare_parse_gate(const struct arguments *arguments, double *percent, struct error *err)
{
	auto_free char *number = xstrdup(arguments->fail_if_worse ?: "");

	*percent = -1;
	if (has_suffix(number, "%"))
		*strrchr(number, '%') = '\0';
	if (arguments->fail_if_worse && parse_real(number, 0, 1000, percent, err))
		return error_wrap(err, "--fail-if-worse");
	return 0;
}

static void judge_own_runs(const struct samples *samples, struct result *verdict)
{
	json_t *run;
	size_t i;

	json_array_foreach(samples->left_out, i, run)
		if (streq(json_get_text(run, "verdict"), "fail"))
			result_judge(verdict, STATUS_FAIL, "%s failed: %s",
				     json_get_text(run, "path"), json_get_text(run, "reason"));
}

/* A side that has dropped out altogether must not pass for one that is no worse. */
static void judge_lost_labels(const struct samples *samples, struct result *verdict)
{
	auto_strv struct strv lost = {};
	json_t *run;
	size_t i;

	json_array_foreach(samples->left_out, i, run) {
		const char *label = json_get_text(run, "label");

		if (json_object_get(samples->labels, label) || strv_contains(&lost, label))
			continue;
		strv_add(&lost, label);
		result_judge(verdict, STATUS_INVALID, "no run of %s counts", label);
	}
}

static int put_out(const struct arguments *arguments, const struct comparison *comparison,
		   double percent, const struct result *verdict, struct error *err)
{
	bool json = arguments->given & OPTION_JSON;
	auto_free char *text = json ? report_json(comparison, verdict) : report_text(comparison);
	auto_free char *ending = summary_verdict(verdict);

	printf("%s%s", text, !json && !verdict->verdict && percent >= 0 ? ending : "");
	fflush(stdout);
	if (verdict->verdict)
		fprintf(stderr, "kvmpress: %s", ending);
	if (arguments->junit &&
	    output_write(arguments->junit, junit_of_comparison(comparison, percent, verdict), err))
		return -1;
	if (arguments->markdown &&
	    output_write(arguments->markdown, markdown_of_comparison(comparison, verdict), err))
		return -1;
	return verdict->verdict;
}

static int compare_samples(const struct arguments *arguments, struct samples *samples,
			   const char *base, bool own_runs, struct error *err)
{
	struct result verdict = { json_object() };
	struct comparison comparison = {};
	double percent;
	int code = compare_parse_gate(arguments, &percent, err);

	if (own_runs)
		judge_own_runs(samples, &verdict);
	if (own_runs || percent >= 0)
		judge_lost_labels(samples, &verdict);
	if (own_runs && !json_object_get(samples->labels, base))
		base = NULL;
	code = code  ?:
		       comparison_make(&comparison, samples, base,
				       percent > 0 ? percent : USUAL_INTEREST, err);
	if (!code) {
		gate_judge(&comparison, percent, &verdict);
		code = put_out(arguments, &comparison, percent, &verdict, err);
	}
	comparison_free(&comparison);
	result_free(&verdict);
	return code;
}

int compare_inputs(const struct arguments *arguments, const struct strv *inputs, const char *base,
		   bool own_runs, struct error *err)
{
	struct samples samples;
	int code;

	samples_init(&samples);
	code = samples_load(&samples, inputs, err) ?:
		       compare_samples(arguments, &samples, base, own_runs, err);
	samples_free(&samples);
	return code;
}

static int compare(const struct arguments *arguments, struct error *err)
{
	return compare_inputs(arguments, &arguments->inputs, arguments->base, false, err);
}

const struct command compare_command = {
	.name = "compare",
	.summary = "Set results against each other, and say whether they really differ",
	.example = "kvmpress compare before/ after/ --fail-if-worse 5",
	.options =
		OPTION_INPUTS | OPTION_BASE | OPTION_JSON | OPTION_FAIL_IF_WORSE | OPTIONS_FOR_CI,
	.run = compare,
};
