// SPDX-License-Identifier: MIT
/* Stores a scenario's settings, applies its variant and overrides, and checks them. */
#include "scenario/parse.h"

#include "common/json.h"
#include "common/text.h"
#include "scenario/host-set.h"
#include "scenario/ini.h"
#include "scenario/keys.h"
#include "scenario/overrides.h"
#include "scenario/variants.h"

#define MAX_NAME 32
#define MAX_VARIANTS 64
#define MAX_VARIANT_KEYS 1000 /* more than there are, even with every phase */
#define OVERRIDE_ORIGIN "--set"

/* @name ends at a dot, if it has one. */
static struct scenario_phase *find_phase(struct scenario *scenario, const char *name)
{
	for (size_t i = 0; i < scenario->phase_count; i++) {
		const char *rest = skip_prefix(name, scenario->phases[i].name);

		if (rest && (!*rest || *rest == '.'))
			return &scenario->phases[i];
	}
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
	if (find_phase(scenario, name))
		return error_usage(err, "there is a phase %s already; give this one another name",
				   name);
	if (scenario->phase_count == MAX_PHASES)
		return error_usage(err, "a scenario holds at most %d phases", MAX_PHASES);
	scenario->phases[scenario->phase_count++] =
		(struct scenario_phase){ xstrdup(name), .where = "guest" };
	return 0;
}

static bool is_reserved(const char *name)
{
	return streq(name, "all") || streq(name, "none");
}

static int add_variant(struct scenario *scenario, const char *name, struct error *err)
{
	if (check_name("variant", name, err))
		return -1;
	if (is_reserved(name) || list_find(&scenario->variants, name))
		return error_usage(err, "the name %s is taken; give this variant another", name);
	if (scenario->variants.count == MAX_VARIANTS)
		return error_usage(err, "a scenario holds at most %d variants", MAX_VARIANTS);
	list_add(&scenario->variants)->name = xstrdup(name);
	return 0;
}

/* The entries of host.set add up, wherever they come from. Any other key has one value. */
static int put(setting_list *settings, const char *key, const char *value, const char *origin,
	       struct error *err)
{
	const struct setting *earlier = list_find(settings, key);
	auto_free char *joined = NULL;

	if (streq(key, HOST_SET) && host_set_check(value, err))
		return error_wrap(err, HOST_SET);
	if (streq(key, HOST_SET) && earlier)
		joined = trim(xasprintf("%s %s", earlier->value, value));
	setting_put(settings, key, joined ?: value, origin);
	return 0;
}

static int add_variant_key(struct scenario *scenario, const char *name, const char *key,
			   const char *value, const char *origin, struct error *err)
{
	setting_list *settings = &list_get(&scenario->variants, name)->settings;
	const struct setting *earlier = list_find(settings, key);

	if (streq(key, "scenario.variant"))
		return error_usage(err, "a variant cannot choose another");
	if (earlier && !streq(key, HOST_SET))
		return error_usage(err, "%.60s is set already, at %s; keep one", key,
				   earlier->origin);
	if (!is_utf8(key) || !is_utf8(value))
		return error_usage(err, "the line is not UTF-8; save the file as that");
	if (settings->count == MAX_VARIANT_KEYS)
		return error_usage(err, "a variant holds at most %d keys", MAX_VARIANT_KEYS);
	return put(settings, key, value, origin, err);
}

/* Fails unless scenario.variant is one of them, "all" or "none". */
static int check_choice(const struct scenario *scenario, struct error *err)
{
	const char *name = scenario_value(scenario, "scenario.variant");
	auto_text struct text all = {};

	if (variant_chosen(scenario) || !*name || is_reserved(name))
		return 0;
	list_for_each(variant, &scenario->variants)
		text_addf(&all, "%s, ", variant->name);
	return error_usage(err, "there is no variant \"%.60s\" (try %sall or none)", name,
			   text_str(&all));
}

static int check_key(struct scenario *scenario, const char *key, struct error *err)
{
	const char *phase = skip_prefix(key, "phase.");

	if (phase && !find_phase(scenario, phase))
		return error_usage(err, "the scenario has no phase \"%.*s\"",
				   (int)strcspn(phase, "."), phase);
	return keys_check_name(scenario, key, err);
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
	if (!is_utf8(value))
		return error_usage(err, "%s: the value is not UTF-8; save the file as that", key);
	return put(&scenario->settings, key, value, origin, err);
}

/* The name in [@kind NAME], or NULL for a section of another kind. */
static const char *name_in(const char *section, const char *kind)
{
	const char *rest = skip_prefix(section, kind);

	return !rest || (*rest && *rest != '.') ? NULL : rest + (*rest == '.');
}

static int take_entry(void *context, const struct ini_entry *entry, struct error *err)
{
	struct scenario *scenario = context;
	auto_free char *origin = xasprintf("%s:%u", scenario->file, entry->line);
	auto_free char *key = xasprintf("%s.%s", entry->section, entry->key ?: "");
	const char *phase = name_in(entry->section, "phase");
	const char *variant = name_in(entry->section, "variant");

	if (variant && !entry->key)
		return add_variant(scenario, variant, err);
	if (variant)
		return add_variant_key(scenario, variant, entry->key, entry->value, origin, err);
	if (!entry->key)
		return phase ? add_phase(scenario, phase, err) :
			       keys_check_section(scenario, entry->section, err);
	if (scenario_sets(scenario, key) && !streq(key, HOST_SET))
		return error_usage(err, "%s is set already, at %s; keep one", key,
				   list_get(&scenario->settings, key)->origin);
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

static bool is_undone(const struct scenario *scenario, const struct setting *setting)
{
	auto_free char *whole = xasprintf("%s=%s", setting->key, setting->value);

	strv_for_each(override, &scenario->overrides)
		if (settings_clash(override, whole))
			return true;
	return false;
}

/* The keys of every variant are checked, and those of the chosen one are stored. */
static int take_variants(struct scenario *scenario, struct error *err)
{
	const struct variant *chosen = variant_chosen(scenario);

	if (check_choice(scenario, err))
		return scenario_blame(scenario, "scenario.variant", err);
	list_for_each(variant, &scenario->variants) {
		list_for_each(it, &variant->settings) {
			if (variant == chosen && is_undone(scenario, it))
				return error_usage(
					err, "%s: --set would undo %s of the variant %s; keep one",
					it->origin, it->key, variant->name);
			if (variant == chosen ?
				    store(scenario, it->key, it->value, it->origin, err) :
				    check_key(scenario, it->key, err))
				return error_wrap(err, "%s", it->origin);
		}
	}
	return 0;
}

static bool is_override(const struct scenario *scenario, const char *key)
{
	const struct variant *variant = variant_chosen(scenario);

	return scenario_overrides(scenario, key) || (variant && list_find(&variant->settings, key));
}

/* Each stands in place of the other, so an override displaces the file's own. */
static int choose_limit_or_overcommit(struct scenario *scenario, struct error *err)
{
	const struct setting *overcommit = list_find(&scenario->settings, "pressure.overcommit");
	bool limit_wins = is_override(scenario, "pressure.limit");

	if (!overcommit || !scenario_sets(scenario, "pressure.limit"))
		return 0;
	if (limit_wins == is_override(scenario, "pressure.overcommit")) {
		error_usage(err, "this contradicts pressure.overcommit (%s); keep one of the two",
			    overcommit->origin);
		return scenario_blame(scenario, "pressure.limit", err);
	}
	setting_remove(&scenario->settings, limit_wins ? "pressure.overcommit" : "pressure.limit");
	return 0;
}

/* Which metrics a phase will have depends on the kernel, so only the phase can be checked. */
static int check_judged(struct scenario *scenario, struct error *err)
{
	auto_strv struct strv names = {};

	strv_split_list(&names, scenario->judge);
	strv_for_each(name, &names) {
		if (strchr(name, '.') && find_phase(scenario, name))
			continue;
		error_usage(err, "\"%.60s\" is no metric of any phase (try %s.ops_per_sec)", name,
			    scenario->phases[scenario->phase_count - 1].name);
		return scenario_blame(scenario, "scenario.judge", err);
	}
	return 0;
}

/* From the settings' text to the scenario's fields. */
static int convert(struct scenario *scenario, struct error *err)
{
	keys_set_defaults(scenario);
	list_for_each(setting, &scenario->settings) {
		const char *phase = skip_prefix(setting->key, "phase.");

		if (keys_set(scenario, phase ? find_phase(scenario, phase) : NULL, setting, err))
			return scenario_blame(scenario, setting->key, err);
	}
	if (!scenario->phase_count)
		return error_usage(err, "%s: there is no phase; add [phase NAME] with a load",
				   scenario->file);
	if (!scenario_has_phases(scenario, false))
		scenario->guest.count = 0;
	return scenario->rules->finish(scenario, err) ?: check_judged(scenario, err);
}

int scenario_parse(struct scenario *scenario, const struct scenario_rules *rules, const char *file,
		   const char *text, const struct strv *overrides, struct error *err)
{
	*scenario =
		(struct scenario){ rules, xstrdup(file), xstrdup(basename(file)), xstrdup(text) };
	if (has_extension(scenario->name, ".ini"))
		*strrchr(scenario->name, '.') = '\0';
	strv_concat(&scenario->overrides, overrides);

	if (ini_parse(file, text, take_entry, scenario, err))
		return -1;
	strv_for_each(override, overrides)
		if (take_override(scenario, override, err))
			return error_wrap(err, OVERRIDE_ORIGIN);
	if (take_variants(scenario, err) || choose_limit_or_overcommit(scenario, err))
		return -1;
	return convert(scenario, err);
}

int scenario_derive(struct scenario *scenario, const char *key, const char *value,
		    const char *origin, struct error *err)
{
	return store(scenario, key, value, origin, err) ?: convert(scenario, err);
}

int scenario_change(struct scenario *scenario, const char *key, const char *value,
		    const char *origin, struct error *err)
{
	strv_addf(&scenario->overrides, "%s=%s", key, value);
	return scenario_derive(scenario, key, value, origin, err);
}

int scenario_fit_key(struct scenario *scenario, const char *key, const char *value,
		     struct error *err)
{
	const char *old = scenario_value(scenario, key);

	if (!strcasecmp(old, value))
		return 0;
	strv_addf(&scenario->fit_changes, "%s: %s -> %s", key, *old ? old : "the default", value);
	return scenario_change(scenario, key, value, "--fit", err);
}
