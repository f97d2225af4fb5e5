// SPDX-License-Identifier: MIT
#include "plan/scenario.h"

#include "common/text.h"
#include "plan/ini.h"
#include "plan/keys.h"

#define MAX_PHASE_NAME 32
#define OVERRIDE_ORIGIN "--set"

struct parser {
	struct scenario *scenario;
	const char *file;
};

int scenario_blame(const struct scenario *scenario, const char *key, struct error *err)
{
	const char *origin = json_get_text(scenario->origins, key);

	return *origin ? error_wrap(err, "%s: %s", origin, key) : error_wrap(err, "%s", key);
}

static struct scenario_phase *find_phase(struct scenario *scenario, const char *name, size_t length)
{
	for (size_t i = 0; i < scenario->phase_count; i++)
		if (strlen(scenario->phases[i].name) == length &&
		    !strncmp(scenario->phases[i].name, name, length))
			return &scenario->phases[i];
	return NULL;
}

/* The name becomes part of metrics' names and of keys. */
static int add_phase(struct scenario *scenario, const char *name, struct error *err)
{
	size_t length = strlen(name);

	if (!length || length > MAX_PHASE_NAME ||
	    name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
		return error_usage(
			err,
			"a phase needs a name of up to %d letters, digits, - and _, as in [phase read]",
			MAX_PHASE_NAME);
	if (find_phase(scenario, name, length))
		return error_usage(err, "there is a phase %s already; give this one another name",
				   name);
	if (scenario->phase_count == MAX_PHASES)
		return error_usage(err, "a scenario holds at most %d phases", MAX_PHASES);
	scenario->phases[scenario->phase_count++].name = xstrdup(name);
	return 0;
}

static int check_key(struct scenario *scenario, const char *key, struct error *err)
{
	const char *name = skip_prefix(key, "phase.");
	int length = name ? (int)strcspn(name, ".") : 0;

	if (!name)
		return keys_check_name(key, err);
	if (!find_phase(scenario, name, length))
		return error_usage(err, "the scenario has no phase \"%.*s\"", length, name);
	if (!streq(name + length, ".load"))
		return error_usage(err, "unknown key %.60s (the nearest is phase.%.*s.load)", key,
				   length, name);
	return 0;
}

static int store(struct scenario *scenario, const char *key, const char *value, const char *origin,
		 struct error *err)
{
	if (check_key(scenario, key, err))
		return -1;
	for (const char *at = value; *at; at++)
		if ((unsigned char)*at < ' ' && *at != '\t')
			return error_usage(err, "%s: the value holds a control character", key);
	if (json_object_set_new(scenario->values, key, json_string(value)))
		return error_usage(err, "%s: the value is not UTF-8; save the file as that", key);
	json_set_text(scenario->origins, key, origin);
	return 0;
}

static int take_entry(void *context, const struct ini_entry *entry, struct error *err)
{
	struct parser *parser = context;
	struct scenario *scenario = parser->scenario;
	auto_free char *origin = xasprintf("%s:%u", parser->file, entry->line);
	auto_free char *key = xasprintf("%s.%s", entry->section, entry->key ?: "");
	const char *phase =
		streq(entry->section, "phase") ? "" : skip_prefix(entry->section, "phase.");

	if (!entry->key)
		return phase ? add_phase(scenario, phase, err) :
			       keys_check_section(entry->section, err);
	if (json_object_get(scenario->values, key))
		return error_usage(err, "%s is set already, at %s; keep one", key,
				   json_get_text(scenario->origins, key));
	return store(scenario, key, entry->value, origin, err);
}

static int take_override(struct scenario *scenario, const char *override, struct error *err)
{
	auto_free char *key = xstrdup(override);
	char *value = strchr(key, '=');

	if (!value)
		return error_usage(err, "\"%s\" is not KEY=VALUE, as in pressure.overcommit=3",
				   override);
	*value++ = '\0';
	return store(scenario, to_lower_case(trim(key)), trim(value), OVERRIDE_ORIGIN, err);
}

/* Each stands in place of the other, so one from --set displaces one from the file. */
static int choose_limit_or_overcommit(struct scenario *scenario, struct error *err)
{
	const char *limit = json_get_text(scenario->origins, "pressure.limit");
	const char *overcommit = json_get_text(scenario->origins, "pressure.overcommit");

	if (!*limit || !*overcommit)
		return 0;
	if (streq(limit, OVERRIDE_ORIGIN) == streq(overcommit, OVERRIDE_ORIGIN)) {
		error_usage(err, "this contradicts pressure.overcommit (%s); keep one of the two",
			    overcommit);
		return scenario_blame(scenario, "pressure.limit", err);
	}
	json_object_del(scenario->values,
			streq(limit, OVERRIDE_ORIGIN) ? "pressure.overcommit" : "pressure.limit");
	return 0;
}

/* Which metrics a phase will have depends on the kernel, so only the phase can be checked. */
static int check_judged(struct scenario *scenario, struct error *err)
{
	auto_strv struct strv names = {};

	strv_split_list(&names, scenario->judge);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.items[i];

		if (strchr(name, '.') && find_phase(scenario, name, strcspn(name, ".")))
			continue;
		error_usage(err, "\"%.60s\" is no metric of any phase (try %s.ops_per_sec)", name,
			    scenario->phases[scenario->phase_count - 1].name);
		return scenario_blame(scenario, "scenario.judge", err);
	}
	return 0;
}

static int convert(struct scenario *scenario, const char *file, struct error *err)
{
	const char *key;
	json_t *value;

	keys_set_defaults(scenario);
	json_object_foreach(scenario->values, key, value) {
		const char *phase = skip_prefix(key, "phase.");

		if (phase)
			find_phase(scenario, phase, strcspn(phase, "."))->load =
				json_string_value(value);
		else if (keys_set(scenario, key, json_string_value(value), err))
			return scenario_blame(scenario, key, err);
	}
	if (!scenario->phase_count)
		return error_usage(err, "%s: there is no phase; add [phase NAME] with a load",
				   file);
	for (size_t i = 0; i < scenario->phase_count; i++)
		if (!scenario->phases[i].load || !*scenario->phases[i].load)
			return error_usage(err, "%s: [phase %s] needs load = FLAGS", file,
					   scenario->phases[i].name);
	return check_judged(scenario, err);
}

int scenario_parse(struct scenario *scenario, const char *file, const char *text,
		   const struct strv *overrides, struct error *err)
{
	struct parser parser = { scenario, file };

	*scenario = (struct scenario){
		.name = xstrdup(basename(file)),
		.text = xstrdup(text),
		.values = json_object(),
		.origins = json_object(),
	};
	if (has_suffix(scenario->name, ".ini"))
		*strrchr(scenario->name, '.') = '\0';
	strv_concat(&scenario->overrides, overrides);
	if (ini_parse(file, text, take_entry, &parser, err))
		return -1;
	for (size_t i = 0; i < overrides->count; i++)
		if (take_override(scenario, overrides->items[i], err))
			return error_wrap(err, OVERRIDE_ORIGIN);
	return choose_limit_or_overcommit(scenario, err) ?: convert(scenario, file, err);
}

int scenario_change(struct scenario *scenario, const char *key, const char *value,
		    const char *origin, struct error *err)
{
	strv_addf(&scenario->overrides, "%s=%s", key, value);
	return store(scenario, key, value, origin, err) ?: convert(scenario, scenario->name, err);
}

bool scenario_overrides(const struct scenario *scenario, const char *key)
{
	return skip_prefix(json_get_text(scenario->origins, key), "--");
}

void scenario_free(struct scenario *scenario)
{
	for (size_t i = 0; i < scenario->phase_count; i++)
		free(scenario->phases[i].name);
	free(scenario->name);
	free(scenario->text);
	strv_free(&scenario->overrides);
	strv_free(&scenario->fit_changes);
	json_decref(scenario->values);
	json_decref(scenario->origins);
	*scenario = (struct scenario){};
}
