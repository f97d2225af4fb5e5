// SPDX-License-Identifier: MIT
/* A run's result, and its form as JSON. */
#include "result/result.h"

#include <math.h>
#include <time.h>

#include "common/text.h"

/* clang-format off */
#define OWN(...) FIELD(struct metric, __VA_ARGS__)
const struct schema metric_schema = SCHEMA(struct metric,
	OWN(value, REQUIRED), OWN(unit), OWN(better), OWN(emulated), OWN(repeats));
#undef OWN

static const struct schema number_schema = SCHEMA(struct named_number,
	FIELD_NAMED("", struct named_number, number));

static const struct schema lines_schema = SCHEMA(struct named_lines,
	FIELD_NAMED("", struct named_lines, lines));

#define OWN(...) FIELD(struct reclaim, __VA_ARGS__)
static const struct schema reclaim_schema = SCHEMA(struct reclaim,
	OWN(kind), OWN(kswapd), OWN(direct), OWN(cgroup));
#undef OWN

#define OWN(...) FIELD(struct profiled_function, __VA_ARGS__)
static const struct schema function_schema = SCHEMA(struct profiled_function,
	OWN(self, REQUIRED), OWN(children, REQUIRED));
#undef OWN

static const struct schema profile_schema = SCHEMA(struct profile,
	FIELD(struct profile, samples),
	FIELD_OF(FIELD_MAP, function_schema, struct profile, functions));

#define OWN(...) FIELD(struct phase_result, __VA_ARGS__)
static const struct schema phase_schema = SCHEMA(struct phase_result,
	OWN(name, REQUIRED), OWN(measured, WRITTEN), OWN(complete, WRITTEN), OWN(command),
	OWN(where), OWN(workload), OWN(warm_up_seconds), OWN(reported),
	FIELD_OF(FIELD_MAP, number_schema, struct phase_result, latency_ms),
	FIELD_OF(FIELD_STRUCT, reclaim_schema, struct phase_result, reclaim),
	FIELD_OF(FIELD_STRUCT, profile_schema, struct phase_result, profile),
	FIELD_OF(FIELD_LIST, evidence_schema, struct phase_result, evidence),
	FIELD_OF(FIELD_LIST, evidence_schema, struct phase_result, work),
	{ "details", FIELD_REST, offsetof(struct phase_result, details) });
#undef OWN

#define OWN(...) FIELD(struct check_result, __VA_ARGS__)
static const struct schema check_schema = SCHEMA(struct check_result,
	OWN(name, REQUIRED), VERDICT_FIELDS(struct check_result), OWN(seconds), OWN(notes, WRITTEN),
	OWN(steps), OWN(steps_are_final),
	FIELD_OF(FIELD_LIST, evidence_schema, struct check_result, figures, WRITTEN));
#undef OWN

#define OWN(...) FIELD(struct result_scenario, __VA_ARGS__)
static const struct schema scenario_schema = SCHEMA(struct result_scenario,
	OWN(name), OWN(variant),
	FIELD_OF(FIELD_MAP, named_text_schema, struct result_scenario, settings, WRITTEN),
	OWN(overrides, WRITTEN), OWN(fit_changes), OWN(command));
#undef OWN

/* In the order in which a reader wants them. */
#define OWN(...) FIELD(struct result, __VA_ARGS__)
const struct schema result_schema = SCHEMA(struct result,
	OWN(format), VERDICT_FIELDS(struct result), OWN(finished, WRITTEN), OWN(label, WRITTEN),
	OWN(started), OWN(seconds), OWN(kvmpress), OWN(sweep), OWN(fitted, WRITTEN),
	OWN(warnings, WRITTEN), OWN(differences),
	FIELD_OF(FIELD_STRUCT, scenario_schema, struct result, scenario, WRITTEN),
	OWN(plan), OWN(host), OWN(guests), OWN(host_phases), OWN(lab),
	FIELD_OF(FIELD_LIST, phase_schema, struct result, phases, WRITTEN),
	FIELD_OF(FIELD_LIST, check_schema, struct result, checks), OWN(seed),
	FIELD_OF(FIELD_MAP, number_schema, struct result, probes), OWN(gcov_files),
	FIELD_OF(FIELD_MAP, metric_schema, struct result, metrics, WRITTEN),
	FIELD_OF(FIELD_MAP, named_text_schema, struct result, unmeasured, WRITTEN),
	FIELD_OF(FIELD_MAP, lines_schema, struct result, console), OWN(splat), OWN(repeat),
	OWN(exit_code));
/* clang-format on */

void result_init(struct result *result)
{
	time_t now = time(NULL);
	char started[32];
	struct tm utc;

	strftime(started, sizeof(started), "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
	*result = (struct result){
		.format = RESULT_FORMAT,
		.started = xstrdup(started),
		.kvmpress = xstrdup(KVMPRESS_VERSION),
		.plan = json_object(),
		.host = json_object(),
		.guests = json_array(),
	};
}

void result_free(struct result *result)
{
	schema_free(&result_schema, result);
}

int result_read(struct result *result, const json_t *json, struct error *err)
{
	*result = (struct result){};
	if (json_number_at(json, "format").value > RESULT_FORMAT)
		return error_usage(err, "its format needs a newer kvmpress");
	if (schema_read(&result_schema, result, json, err))
		return -1;
	return result->verdict.status == STATUS_PENDING ? error_usage(err, "it has no verdict") : 0;
}

char *result_to_text(const struct result *result)
{
	auto_json json_t *json = schema_write(&result_schema, result);
	auto_free char *text = NULL;

	if (!result->finished) {
		json_set_text(json, "verdict",
			      result->verdict.status == STATUS_FAIL ? "fail" : "interrupted");
		json_array_append_new(json_object_get(json, "reasons"),
				      json_string("the run had not ended when this was written"));
	}
	text = json_dumps(json, JSON_INDENT(2) | JSON_DIGITS);
	/* JSON escapes only some of what can steer a terminal. */
	return make_printable(xasprintf("%s\n", text));
}

void result_set_host(struct result *result, json_t *host)
{
	json_decref(result->host);
	result->host = host;
	result->label = result->label ?: xstrdup(json_get_text(host, "kernel"));
}

static void store(struct result *result, const char *phase, const struct metric *metric,
		  struct number value, const char *missing)
{
	auto_free char *name = xasprintf("%s.%s", phase, metric->name);
	struct metric *stored;

	if (missing || !value.known) {
		replace_string(&list_get(&result->unmeasured, name)->text,
			       missing ?: "it was not reported");
		return;
	}
	stored = list_get(&result->metrics, name);
	replace_string(&stored->unit, metric->unit);
	replace_string(&stored->better, metric->better ?: "neither");
	stored->emulated = metric->timed && result_is_emulated(result);
	stored->repeats = metric->repeats;
	stored->value = value;
}

/* "cpu_us" in us becomes "cpu_instructions", and "ns/page" becomes "instructions/page". */
static void store_counted(struct result *result, const char *phase, const struct metric *metric,
			  struct number value, const char *missing)
{
	bool in_us = streq(metric->unit, "us");
	int stem = (int)strlen(metric->name) - (in_us ? (int)strlen("us") : 0);
	auto_free char *name = xasprintf("%.*s%s", stem, metric->name, in_us ? INSTRUCTIONS : "");
	auto_free char *unit = xasprintf(INSTRUCTIONS "%s", strchrnul(metric->unit, '/'));

	if (in_us)
		value = (struct number){ round(value.value * 1000), value.known, true };
	store(result, phase, &(struct metric){ name, unit, metric->better }, value, missing);
}

void result_measure(struct result *result, const char *phase, const struct metric *metric,
		    struct number value, const char *missing)
{
	if (!metric->timed || !result_is_counted(result))
		store(result, phase, metric, value, missing);
	else if (metric->cpu_time)
		store_counted(result, phase, metric, value, missing);
	else
		store(result, phase, metric, value, "a counted clock tells no time");
}

const struct metric *result_metric(const struct result *result, const char *phase, const char *name)
{
	auto_free char *whole = xasprintf("%s.%s", phase, name);

	return list_find(&result->metrics, whole);
}

static bool hosts_agree(const struct result *a, const struct result *b, const char *path)
{
	const char *value = json_text_at(a->host, path);

	return *value && streq(value, json_text_at(b->host, path));
}

/* A lab's modules are in its initramfs. */
bool results_share_kernel(const struct result *a, const struct result *b)
{
	if (*json_text_at(a->host, "kernel_image/sha256"))
		return hosts_agree(a, b, "kernel_image/sha256") &&
		       hosts_agree(a, b, "kernel_image/initrd_id");
	return hosts_agree(a, b, "build_id");
}

bool result_is_emulated(const struct result *result)
{
	return streq(json_get_text(result->host, "runs_on"), "emulator");
}

bool result_is_counted(const struct result *result)
{
	return streq(json_get_text(result->host, "clock"), "counted");
}
