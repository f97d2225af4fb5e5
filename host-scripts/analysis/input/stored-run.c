// SPDX-License-Identifier: MIT
/* Takes samples from a stored result, unless its run did not pass or was read before. */
#include <libgen.h>

#include "analysis/input/sources.h"
#include "result/refaults.h"

/* Unless the scenario names others, these are judged in each measured load. */
static const char *const headlines[] = { "ops_per_sec", "latency_p99_ms", "host.pswpin" };

/* Of the metrics that a workload names itself, those with a direction are judged. */
static void list_directed(const struct result *result, const struct phase_result *phase,
			  struct strv *names)
{
	strv_for_each(own, &phase->reported) {
		const struct metric *metric = result_metric(result, phase->name, own);

		if (metric && metric->better && !streq(metric->better, "neither"))
			strv_add(names, metric->name);
	}
	if (phase->evidence.count && !phase_counts_refaults(phase))
		strv_addf(names, "%s.host.pswpin", phase->name);
}

void list_judged_metrics(const struct result *result, struct strv *names)
{
	const struct named_text *setting = list_find(&result->scenario.settings, "scenario.judge");

	strv_split_list(names, setting ? setting->text : "");
	if (names->count)
		return;
	list_for_each(phase, &result->phases) {
		if (phase->workload)
			list_directed(result, phase, names);
		else if (phase->measured)
			for (size_t i = 0; i < ARRAY_SIZE(headlines); i++)
				strv_addf(names, "%s.%s", phase->name, headlines[i]);
		if (json_get_bool(phase->details, "skewed"))
			strv_addf(names, "%s." SWAP_INS_PER_OP, phase->name);
	}
}

static int add_metrics(struct samples *samples, const struct stored_run *run, struct error *err)
{
	bool judge_all = !run->result.phases.count && !run->result.scenario.settings.count;
	auto_strv struct strv judged = {};

	list_judged_metrics(&run->result, &judged);
	strv_for_each(name, &judged)
		samples_get(samples, &samples->metrics, name)->chosen = true;
	list_for_each(metric, &run->result.metrics) {
		const struct sampled sampled = { run->label,	       run->sweep,
						 metric->name,	       metric->unit ?: "",
						 metric->better ?: "", metric->value.value,
						 metric->emulated,     judge_all,
						 metric->repeats };

		if (samples_add(samples, &sampled, err))
			return -1;
	}
	return 0;
}

/*
 * A folder that was copied would count as a second run with no noise at all. Returns the folder of
 * an earlier run with the same start, label and metrics, or NULL.
 */
static const char *find_original(struct samples *samples, const struct stored_run *run)
{
	const json_t *metrics = json_object_get(run->facts, "metrics");
	auto_free char *all = json_dumps(metrics, JSON_COMPACT | JSON_SORT_KEYS);
	auto_free char *key =
		xasprintf("%s %s %s", run->result.started ?: "", run->label, all ?: "");
	const char *original = json_string_value(json_object_get(samples->originals, key));

	if (!original && all && run->result.guests)
		json_set_text(samples->originals, key, run->path);
	return original;
}

static int check_build(const struct stored_run *first, const struct stored_run *run,
		       struct error *err)
{
	static const char *const marks[] = { "build_id", "kernel_image/sha256", "kernel",
					     "kernel_version" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		const char *old = json_text_at(first->result.host, marks[i]);
		const char *new = json_text_at(run->result.host, marks[i]);
		const char *slash = strrchr(marks[i], '/');

		if (!*old || !*new || streq(old, new))
			continue;
		error_usage(
			err,
			"the label %s stands for two kernel builds: the %s is %s here, and %s in %s",
			run->label, slash ? slash + 1 : marks[i], new, old, first->path);
		return error_fix(
			err,
			"run each build with its own --label, or give the inputs as LABEL=FOLDER");
	}
	return 0;
}

static int add_run(struct samples *samples, struct stored_run *run, struct error *err)
{
	const struct verdict *verdict = &run->result.verdict;
	const char *original = verdict->status ? NULL : find_original(samples, run);
	auto_free char *why = original ? xasprintf("it is the same run as %s", original) :
					 verdict_headline(verdict);
	struct label *label;

	if (original || verdict->status != STATUS_PASS) {
		samples_leave_out(samples, run->path, run->label,
				  original ? "copy" : verdict_name(verdict->status), why);
		return 0;
	}
	if (!*run->label)
		return error_usage(err, "it has no label; give it as LABEL=PATH");
	run->owner = label = samples_get(samples, &samples->labels, run->label);
	*list_add(&label->runs) = *run;
	return check_build(label->runs.items[0], run, err) ?: add_metrics(samples, run, err);
}

void samples_borrow(struct samples *samples, const struct result *result, const char *label,
		    const char *sweep)
{
	struct label *owner = samples_get(samples, &samples->labels, label);
	struct stored_run *run = list_add(&owner->runs);
	struct error ignored;

	*run = (struct stored_run){ owner->name, owner->name, owner, sweep, *result };
	add_metrics(samples, run, &ignored);
}

int read_result(struct samples *samples, const struct source *source, struct error *err)
{
	struct stored_run *run = list_add(&samples->runs);
	auto_free char *copy = xstrdup(source->path);

	*run = (struct stored_run){ xstrdup(dirname(copy)), .facts = json_incref(source->json) };
	if (result_read(&run->result, source->json, err))
		return -1;
	run->label = xstrdup(source->label ?: run->result.label ?: "");
	run->sweep = run->result.sweep ? make_one_line(run->result.sweep) : "";
	return add_run(samples, run, err);
}
