// SPDX-License-Identifier: MIT
/* A scenario's settings, and questions about them. */
#include "scenario/scenario.h"

#include "common/file.h"
#include "common/schema.h"

/* What a scenario owns, for schema_free(). */
/* clang-format off */
static const struct schema setting_schema = SCHEMA(struct setting,
	FIELD(struct setting, key), FIELD(struct setting, value), FIELD(struct setting, origin));

static const struct schema variant_schema = SCHEMA(struct variant,
	FIELD(struct variant, name), FIELD_OF(FIELD_LIST, setting_schema, struct variant, settings));

static const struct schema scenario_schema = SCHEMA(struct scenario,
	FIELD(struct scenario, file), FIELD(struct scenario, name), FIELD(struct scenario, text),
	FIELD(struct scenario, overrides), FIELD(struct scenario, fit_changes),
	FIELD_OF(FIELD_LIST, setting_schema, struct scenario, settings),
	FIELD_OF(FIELD_LIST, variant_schema, struct scenario, variants));
/* clang-format on */

void setting_put(setting_list *settings, const char *key, const char *value, const char *origin)
{
	struct setting *setting = list_get(settings, key);

	replace_string(&setting->value, value);
	replace_string(&setting->origin, origin);
}

void setting_remove(setting_list *settings, const char *key)
{
	for (size_t i = settings->count; i--;) {
		if (streq(settings->items[i]->key, key)) {
			schema_free(&setting_schema, settings->items[i]);
			list_remove(settings, i);
		}
	}
}

const char *scenario_value(const struct scenario *scenario, const char *key)
{
	const struct setting *setting = list_find(&scenario->settings, key);

	return setting ? setting->value : "";
}

bool scenario_overrides(const struct scenario *scenario, const char *key)
{
	const struct setting *setting = list_find(&scenario->settings, key);

	return setting && skip_prefix(setting->origin, "--");
}

bool scenario_gives_own_memory(const struct scenario *scenario)
{
	const char *own = scenario->guest.qemu_args;

	return strstr(own, "memory-backend") || strstr(own, "-mem-path") || strstr(own, "-numa");
}

bool scenario_has_phases(const struct scenario *scenario, bool on_host)
{
	for_each_written_phase(phase, scenario)
		if (phase_is_on_host(phase) == on_host)
			return true;
	return false;
}

bool scenario_presses_by(const struct scenario *scenario, const char *by)
{
	for_each_written_phase(phase, scenario)
		if (streq(written_pressure(scenario, phase), by))
			return true;
	return streq(scenario->pressure.by, by);
}

int scenario_blame(const struct scenario *scenario, const char *key, struct error *err)
{
	const struct setting *setting = list_find(&scenario->settings, key);

	return setting ? error_wrap(err, "%s: %s", setting->origin, key) :
			 error_wrap(err, "%s", key);
}

int scenario_refuse_overrides(const struct scenario *scenario, const char *const *prefixes,
			      const char *why, struct error *err)
{
	list_for_each(setting, &scenario->settings) {
		for_each_entry(prefix, prefixes) {
			if (!skip_prefix(setting->key, prefix) ||
			    !scenario_overrides(scenario, setting->key))
				continue;
			error_usage(err, "%s", why);
			error_fix(err, "leave it out, or give it to kvmpress run");
			return scenario_blame(scenario, setting->key, err);
		}
	}
	return 0;
}

void scenario_free(struct scenario *scenario)
{
	for_each_written_phase(phase, scenario)
		free(phase->name);
	schema_free(&scenario_schema, scenario);
	*scenario = (struct scenario){};
}

bool has_debian_mirror(void)
{
	auto_free char *release = file_read(AT_FDCWD, "/etc/os-release");
	auto_free char *id = keyed_string(release ?: "", "ID");
	bool mirror = *(getenv("KVMPRESS_MIRROR") ?: "");

	return mirror || streq(id ?: "", "debian");
}

const char *default_kernel(void)
{
	return has_debian_mirror() ? DEBIAN_KERNEL : AUTO_KERNEL;
}
