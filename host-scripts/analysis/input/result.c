// SPDX-License-Identifier: MIT
#include "result/result.h"

#include <libgen.h>

#include "analysis/input/sources.h"

/* Unless the scenario names others, these are judged in each measured phase. */
static const char *const headlines[] = { "ops_per_sec", "latency_p99_ms", "host.pswpin" };

/* Of kvmpress-micro's, those with a direction. */
static void list_directed(const json_t *result, const json_t *phase, struct strv *names)
{
	json_t *own;
	size_t i;

	json_array_foreach(json_object_get(phase, "reported"), i, own) {
		auto_free char *name = xasprintf("%s.%s", json_get_text(phase, "name"),
						 json_string_value(own) ?: "");
		const json_t *metric = json_object_get(json_object_get(result, "metrics"), name);

		if (metric && !streq(json_get_text(metric, "better"), "neither"))
			strv_add(names, name);
	}
	if (json_object_get(phase, "evidence"))
		strv_addf(names, "%s.host.pswpin", json_get_text(phase, "name"));
}

static void list_judged(const json_t *result, struct strv *names)
{
	json_t *phase;
	size_t i;

	strv_split_list(names, json_text_at(result, "scenario/settings/scenario.judge"));
	if (names->count)
		return;
	json_array_foreach(json_object_get(result, "phases"), i, phase) {
		if (json_object_get(phase, "workload"))
			list_directed(result, phase, names);
		else if (json_get_bool(phase, "measured"))
			for (size_t j = 0; j < ARRAY_SIZE(headlines); j++)
				strv_addf(names, "%s.%s", json_get_text(phase, "name"),
					  headlines[j]);
	}
}

static int add_metrics(struct samples *samples, json_t *result, const char *label,
		       struct error *err)
{
	bool all = !json_object_get(result, "phases") && !json_at(result, "scenario/settings");
	auto_strv struct strv judged = {};
	const char *name;
	json_t *metric;

	list_judged(result, &judged);
	for (size_t i = 0; i < judged.count; i++)
		json_object_set_new(samples->judged, judged.items[i], json_true());
	json_object_foreach(json_object_get(result, "metrics"), name, metric) {
		const struct sampled sampled = {
			label,
			json_get_text(result, "sweep"),
			name,
			json_get_text(metric, "unit"),
			json_get_text(metric, "better"),
			json_get_real(metric, "value"),
			json_get_bool(metric, "emulated"),
			all,
		};

		if (!json_is_number(json_object_get(metric, "value")))
			return error_usage(err, "the metric %s has no number as its value", name);
		if (samples_add(samples, &sampled, err))
			return -1;
	}
	return 0;
}

/* A folder that was copied would count as a second run with no noise at all. */
static const json_t *find_copy(struct samples *samples, const char *label, json_t *result)
{
	auto_free char *key = xasprintf("%s %s", json_get_text(result, "started"), label);
	json_t *alike = json_list(samples->runs, key), *other;
	size_t i;

	if (!json_object_get(result, "guests"))
		return NULL;
	json_array_foreach(alike, i, other)
		if (json_equal(json_object_get(other, "metrics"),
			       json_object_get(result, "metrics")))
			return other;
	json_array_append(alike, result);
	return NULL;
}

static int check_build(const json_t *first, const json_t *result, const char *label,
		       struct error *err)
{
	static const char *const marks[] = { "host/build_id", "host/kernel_image/sha256",
					     "host/kernel", "host/kernel_version" };

	for (size_t i = 0; i < ARRAY_SIZE(marks); i++) {
		const char *old = json_text_at(first, marks[i]),
			   *new = json_text_at(result, marks[i]);

		if (!*old || !*new || streq(old, new))
			continue;
		error_usage(
			err,
			"the label %s stands for two kernel builds: the %s is %s here, and %s in %s",
			label, strrchr(marks[i], '/') + 1, new, old, json_get_text(first, "path"));
		return error_fix(
			err,
			"run each build with its own --label, or give the inputs as LABEL=FOLDER");
	}
	return 0;
}

int read_result(struct samples *samples, json_t *result, const char *path, const char *label,
		struct error *err)
{
	auto_free char *copy = xstrdup(path), *why = NULL;
	const char *folder = dirname(copy), *verdict = json_get_text(result, "verdict");
	const json_t *original;
	json_t *results;

	label = label ?: json_get_text(result, "label");
	if (json_get_count(result, "format") > RESULT_FORMAT)
		return error_usage(err, "its format needs a newer kvmpress");
	if (!streq(verdict, "pass")) {
		samples_leave_out(samples, folder, label, verdict,
				  json_text_at(result, "reasons/0"));
		return 0;
	}
	if (!*label)
		return error_usage(err, "it has no label; give it as LABEL=PATH");
	results = samples_add_label(samples, label);
	original = find_copy(samples, label, result);
	if (original) {
		why = xasprintf("it is the same run as %s", json_get_text(original, "path"));
		samples_leave_out(samples, folder, label, "copy", why);
		return 0;
	}
	if (check_build(json_array_get(results, 0), result, label, err) ||
	    add_metrics(samples, result, label, err))
		return -1;
	json_set_text(result, "path", folder);
	return json_array_append(results, result);
}
