// SPDX-License-Identifier: MIT
/* The workload "touch": a bare guest reads or writes its pages, and verifies what it reads. */
#include "workload/touch.h"

#include <inttypes.h>
#include <math.h>

#include "common/flags.h"
#include "common/histogram-json.h"
#include "scenario/keys.h"
#include "scenario/parse.h"
#include "workload/micro/micro.h"
#include "workload/replay/replay.h"

extern const struct workload touch_workload;

#define EMULATED_ACCESSES 20000
#define INTO(member) FLAG_INTO(struct touch_options, member)

static int set_seconds(const struct flag *flag, const char *text, void *field, struct error *err)
{
	return parse_seconds(text, field, err);
}

static const struct flag flags[] = {
	{ "random", 0, NULL, "", INTO(random) },
	{ "discard", 0, NULL, "", INTO(discard) },
	{ "count", 0, "N", "", INTO(count), 1, UINT64_C(1) << 52 },
	{ "runtime", 0, "TIME", "", set_seconds, offsetof(struct touch_options, runtime) },
	{},
};
static const struct flag_parser parser = {
	flags, .hint = " (try --random, --discard, --count or --runtime)"
};

int touch_options_parse(struct touch_options *options, char *const *args, struct error *err)
{
	auto_command_line struct command_line line = {};
	const char *word;

	*options = (struct touch_options){};
	if (flags_parse(&parser, args, options, &line, err))
		return -1;
	word = line.words.count == 1 && !line.rest ? line.words.items[0] : "";
	options->writes = !strcasecmp(word, "write");
	if (!options->writes && strcasecmp(word, "read") != 0) {
		error_usage(err, "give read or write, as in: read --random --count 5000");
		return error_fix(err, "or to count refaults, one of " PATTERN_NAMES);
	}
	if (options->discard && (options->random || !options->writes))
		return error_usage(err, "--discard goes with write, and without --random");
	if (options->count && options->runtime)
		return error_usage(err, "--count and --runtime each say when to stop; keep one");
	return 0;
}

static void set_flag(struct strv *argv, const char *name, const char *flag, uint64_t number)
{
	auto_free char *value = xasprintf("%" PRIu64, number);

	flags_replace(&parser, argv, name, number ? STRINGS(flag, value) : STRINGS(NULL));
}

static int plan(struct workplan *work, struct phase *phase, const char *line, struct error *err)
{
	const struct scenario *scenario = work->scenario;
	struct touch_options *options = phase->own = xcalloc(1, sizeof(*options));

	strv_add(&phase->argv, "touch");
	if (phase_split(work, &phase->argv, line, "touch", err) ||
	    touch_options_parse(options, phase->argv.items + 1, err))
		return -1;
	/* To write each page once only fills the guest. */
	phase->measured = !options->writes || options->random || options->discard ||
			  options->count || options->runtime;
	if (phase->measured && scenario->duration) {
		set_flag(&phase->argv, "count", "--count", options->count = 0);
		set_flag(&phase->argv, "runtime", "--runtime",
			 options->runtime = scenario->duration);
	}
	phase->footprint = bare_guest_memory(scenario);
	phase->seconds = options->runtime;
	phase->under_pressure = phase->measured && pressure_is_asked(scenario);
	return 0;
}

static void describe(const struct workplan *work, const struct phase *phase, struct text *out)
{
	if (phase->measured)
		micro_describe(work, phase, out);
	else
		text_addf(out, "fills the guest's %s", format_size(phase->footprint).s);
}

static double plan_swap_ins(const struct workplan *work, const struct phase *phase, double timed)
{
	const struct touch_options *options = phase->own;
	uint64_t accesses = options->count ?: phase->footprint / work->facts->page_size;

	return fmax(1 - (double)work->limit / (double)phase->footprint, 0) *
	       (phase->seconds ? timed : (double)accesses);
}

static int fit_size(struct scenario *scenario, const char *key, double bytes, struct error *err)
{
	auto_free char *value = xasprintf("%.0fM", fmax(bytes / MIB, 1));

	return scenario_fit_key(scenario, key, value, err);
}

static int fit_counts(struct fit *fit, const struct workplan *work, struct error *err)
{
	list_for_each(phase, &work->phases) {
		const struct touch_options *options = phase->own;
		size_t changes = fit->scenario->fit_changes.count;
		auto_strv struct strv args = {};

		if (phase->workload != &touch_workload || options->count <= EMULATED_ACCESSES)
			continue;
		strv_extend(&args, (const char *const *)phase->argv.items + 1);
		set_flag(&args, "count", "--count", EMULATED_ACCESSES);
		strv_addf(&fit->scenario->fit_changes, "phase %s: --count %" PRIu64 " -> %d",
			  phase->name, options->count, EMULATED_ACCESSES);
		if (fit_rewrite(fit, phase, &args, changes, err))
			return -1;
	}
	return 0;
}

/* The guest shrinks until what it may keep is there to be had. Its overcommit stays. */
static int fit_touch(struct fit *fit, const struct workplan *work, struct error *err)
{
	struct scenario *scenario = fit->scenario;
	double size = (double)bare_guest_memory(scenario), share;

	/* A replay takes its size from the host, unless it is given one. */
	if (!scenario_is_bare(scenario) || (!scenario->guest.memory && workplan_only_replays(work)))
		return 0;
	share = (double)fit->guest_available / fmin(work->limit ? (double)work->limit : size, size);
	if (fit->emulated)
		share = fmin(share, EMULATED_FOOTPRINT / size);
	if (fit->emulated && fit_counts(fit, work, err))
		return -1;
	if (share >= 1)
		return 0;
	if (scenario->pressure.limit &&
	    fit_size(scenario, "pressure.limit", share * (double)scenario->pressure.limit, err))
		return -1;
	return fit_size(scenario, "guest.memory", share * size, err);
}

/* The bare guest's program is part of the launcher. */
static void pack(struct contents *contents, const char *line)
{
}

struct touch_report {
	struct micro_report micro; /* first, for the operations that are borrowed */
	struct histogram latency;
};

static int take_report(struct job *job, const json_t *message, struct error *err)
{
	struct touch_report *report = job->own;
	const json_t *latency = json_object_get(message, "latency");

	if (latency && !histogram_merge_json(&report->latency, latency))
		return error_usage(err, "its histogram is damaged");
	return micro_take_report(job, message, err);
}

static void record_latency(struct result *result, struct phase_result *about, const char *name,
			   const char *better, double ns, bool known)
{
	strv_add(&about->reported, name);
	result_measure(result, about->name, &(struct metric){ name, "us", better, true },
		       number_real(ns / 1000), known ? NULL : "no access was made");
}

static void record(const job_list *jobs, struct record *record, struct phase_result *about)
{
	auto_free struct histogram *all = xcalloc(1, sizeof(*all));
	struct result *result = &record->result;

	micro_record_as("touch", jobs, record, about);
	list_for_each(job, jobs)
		histogram_merge(all, &((struct touch_report *)job->own)->latency);
	record_latency(result, about, "latency_avg_us", "lower",
		       all->sum / (double)(all->count ?: 1), all->count);
	record_latency(result, about, "latency_p50_us", "lower",
		       (double)histogram_percentile(all, 50), all->count);
	record_latency(result, about, "latency_p99_us", "lower",
		       (double)histogram_percentile(all, 99), all->count);
	record_latency(result, about, "latency_max_us", NULL, (double)all->max, all->count);
}

/* An access to a page that was never written finds nothing in swap. */
static struct expected_swap_ins expect_swap_ins(const struct job *job, uint64_t limit,
						uint64_t page_size)
{
	const struct micro_report *report = job->own;
	const struct metric *ops = list_find(&report->metrics, "ops"),
			    *unwritten = list_find(&report->metrics, "unwritten");
	double pages = ops && unwritten ?
			       fmax(1 - (double)limit / (double)job->phase->footprint, 0) *
				       (ops->value.value - unwritten->value.value) :
			       0;

	return (struct expected_swap_ins){ pages, pages };
}

static const struct workload *choose(const char *line)
{
	auto_strv struct strv words = {};
	struct error checked_already;

	pasted_split(&words, line, "touch", &checked_already);
	strv_for_each(word, &words)
		if (pattern_by_name(word) < PATTERNS)
			return &replay_workload;
	return &touch_workload;
}

const struct workload touch_workload = {
	.keys = { { "phase.touch", key_check_words, .names_file_after = "trace",
		    .for_each_guest = true } },
	.value = "PATTERN",
	.guest_only = "only a bare guest can touch its pages; drop this, or use micro",
	.for_bare_guests = true,
	.stalled = "it has touched no page",
	.pressure_is_default = true,
	.choose = choose,
	.plan = plan,
	.describe = describe,
	.plan_swap_ins = plan_swap_ins,
	.fit = fit_touch,
	.pack = pack,
	.report_size = sizeof(struct touch_report),
	.take_report = take_report,
	.free_report = micro_free_report,
	.record = record,
	.judge_work = micro_judge_work,
	.expect_swap_ins = expect_swap_ins,
};
