// SPDX-License-Identifier: MIT
#include "plan/scenario.h"

#include "common/text.h"
#include "plan/ini.h"
#include "plan/keys.h"
#include "plan/variants.h"

#define MAX_NAME 32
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

/* It becomes part of keys, and of the names of metrics and folders. */
static int check_name(const char *kind, const char *name, struct error *err)
{
	if (*name && strlen(name) <= MAX_NAME &&
	    !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")])
		return 0;
	return error_usage(
		err, "a %s needs a name of up to %d letters, digits, - and _, as in [%s first]",
		kind, MAX_NAME, kind);
}

static int add_phase(struct scenario *scenario, const char *name, struct error *err)
{
	if (check_name("phase", name, err))
		return -1;
	if (find_phase(scenario, name, strlen(name)))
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
	const struct scenario_phase *phase;

	if (!name)
		return keys_check_name(key, err);
	phase = find_phase(scenario, name, length);
	if (!phase)
		return error_usage(err, "the scenario has no phase \"%.*s\"", length, name);
	return keys_check_in_phase(phase->name, name + length + (name[length] == '.'), err);
}

static int store(struct scenario *scenario, const char *key, const char *value, const char *origin,
		 struct error *err)
{
	auto_free char *lower = NULL;

	if (check_key(scenario, key, err))
		return -1;
	for (const char *at = value; *at; at++)
		if ((unsigned char)*at < ' ' && *at != '\t')
			return error_usage(err, "%s: the value holds a control character", key);
	/* It names a section, and those are in lower case. */
	if (streq(key, "scenario.variant"))
		value = lower = to_lower_case(xstrdup(value));
	if (json_object_set_new(scenario->values, key, json_string(value)))
		return error_usage(err, "%s: the value is not UTF-8; save the file as that", key);
	json_set_text(scenario->origins, key, origin);
	return 0;
}

/* The name in [@kind NAME], or NULL for a section of another kind. */
static const char *name_in(const char *section, const char *kind)
{
	const char *rest = skip_prefix(section, kind);

	return !rest || (*rest && *rest != '.') ? NULL : rest + (*rest == '.');
}

static int take_entry(void *context, const struct ini_entry *entry, struct error *err)
{
	struct parser *parser = context;
	struct scenario *scenario = parser->scenario;
	auto_free char *origin = xasprintf("%s:%u", parser->file, entry->line);
	auto_free char *key = xasprintf("%s.%s", entry->section, entry->key ?: "");
	const char *phase = name_in(entry->section, "phase"),
		   *variant = name_in(entry->section, "variant");

	if (variant && !entry->key)
		return check_name("variant", variant, err) ?: variant_add(scenario, variant, err);
	if (variant)
		return variant_add_key(scenario, variant, entry->key, entry->value, origin, err);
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

/* The keys of every variant are checked, and those of the chosen one are stored. */
static int take_variants(struct scenario *scenario, struct error *err)
{
	json_t *chosen, *keys, *item;
	const char *name, *key;

	if (variant_find(scenario, json_get_text(scenario->values, "scenario.variant"), &chosen,
			 err))
		return scenario_blame(scenario, "scenario.variant", err);
	json_object_foreach(scenario->variants, name, keys) {
		json_object_foreach(keys, key, item) {
			const char *origin = json_get_text(item, "origin");

			if (keys == chosen && scenario_overrides(scenario, key))
				return error_usage(
					err, "%s: --set would undo %s of the variant %s; keep one",
					origin, key, name);
			if (keys == chosen ? store(scenario, key, json_get_text(item, "value"),
						   origin, err) :
					     check_key(scenario, key, err))
				return error_wrap(err, "%s", origin);
		}
	}
	return 0;
}

static bool is_override(const struct scenario *scenario, const char *key)
{
	json_t *variant = json_object_get(scenario->variants,
					  json_get_text(scenario->values, "scenario.variant"));

	return scenario_overrides(scenario, key) || json_object_get(variant, key);
}

/* Each stands in place of the other, so an override displaces the file's own. */
static int choose_limit_or_overcommit(struct scenario *scenario, struct error *err)
{
	const char *limit = json_get_text(scenario->origins, "pressure.limit");
	const char *overcommit = json_get_text(scenario->origins, "pressure.overcommit");

	if (!*limit || !*overcommit)
		return 0;
	if (is_override(scenario, "pressure.limit") ==
	    is_override(scenario, "pressure.overcommit")) {
		error_usage(err, "this contradicts pressure.overcommit (%s); keep one of the two",
			    overcommit);
		return scenario_blame(scenario, "pressure.limit", err);
	}
	json_object_del(scenario->values, is_override(scenario, "pressure.limit") ?
						  "pressure.overcommit" :
						  "pressure.limit");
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

static int check_phase(const struct scenario *scenario, const struct scenario_phase *phase,
		       const char *file, struct error *err)
{
	auto_free char *key = NULL;

	if (!!*phase->load + !!*phase->micro + !!*phase->exec != 1)
		return error_usage(
			err,
			"%s: [phase %s] needs load = FLAGS, micro = WORKLOAD or exec = PROGRAM, and only one of them",
			file, phase->name);
	if (*phase->load && phase_is_on_host(phase)) {
		key = xasprintf("phase.%s.where", phase->name);
		error_usage(err, "a load runs only in the guest, beside memcached");
	} else if (!*phase->exec && (phase->footprint || phase->timeout)) {
		key = xasprintf("phase.%s.%s", phase->name,
				phase->footprint ? "footprint" : "timeout");
		error_usage(err, "this is only for a phase with exec; drop it");
	}
	return key ? scenario_blame(scenario, key, err) : 0;
}

static bool has_word(const char *line, const char *word)
{
	auto_free char *lower = to_lower_case(xstrdup(line));
	auto_strv struct strv words = {};
	struct error checked_already;

	strv_split(&words, lower, &checked_already);
	return strv_contains(&words, word);
}

unsigned int scenario_needs(const struct scenario *scenario, bool on_host)
{
	unsigned int needs = 0;

	for_each_written_phase(phase, scenario) {
		if (phase_is_on_host(phase) != on_host)
			continue;
		needs |= *phase->load ? HAS_LOAD : HAS_MICRO;
		if (has_word(phase->micro, "os") || has_word(phase->micro, "truncate"))
			needs |= HAS_FILES;
	}
	return needs;
}

/* The defaults that depend on the phases. */
static void derive(struct scenario *scenario)
{
	const json_t *values = scenario->values;
	unsigned int in_guest = scenario_needs(scenario, false);

	if (!in_guest)
		scenario->guest.count = 0;
	if (!(in_guest & HAS_LOAD) && !json_object_get(values, "pressure.by") &&
	    !json_object_get(values, "pressure.limit") &&
	    !json_object_get(values, "pressure.overcommit"))
		scenario->pressure.by = "none";
}

static int set_key(struct scenario *scenario, const char *key, const char *value, struct error *err)
{
	const char *phase = skip_prefix(key, "phase.");
	size_t length = phase ? strcspn(phase, ".") : 0;

	if (phase)
		return keys_set_in_phase(find_phase(scenario, phase, length), phase + length + 1,
					 value, err);
	return keys_set(scenario, key, value, err);
}

static int convert(struct scenario *scenario, const char *file, struct error *err)
{
	const char *key;
	json_t *value;

	keys_set_defaults(scenario);
	json_object_foreach(scenario->values, key, value)
		if (set_key(scenario, key, json_string_value(value), err))
			return scenario_blame(scenario, key, err);
	if (!scenario->phase_count)
		return error_usage(err, "%s: there is no phase; add [phase NAME] with a load",
				   file);
	for_each_written_phase(phase, scenario)
		if (check_phase(scenario, phase, file, err))
			return -1;
	derive(scenario);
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
		.variants = json_object(),
	};
	if (has_extension(scenario->name, ".ini"))
		*strrchr(scenario->name, '.') = '\0';
	strv_concat(&scenario->overrides, overrides);
	if (ini_parse(file, text, take_entry, &parser, err))
		return -1;
	for (size_t i = 0; i < overrides->count; i++)
		if (take_override(scenario, overrides->items[i], err))
			return error_wrap(err, OVERRIDE_ORIGIN);
	if (take_variants(scenario, err) || choose_limit_or_overcommit(scenario, err))
		return -1;
	return convert(scenario, file, err);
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
	json_decref(scenario->variants);
	*scenario = (struct scenario){};
}
