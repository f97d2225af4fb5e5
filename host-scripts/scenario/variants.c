// SPDX-License-Identifier: MIT
/* Finds a scenario's variants, and says whether a host can run one. */
#include "scenario/variants.h"

const struct variant *variant_chosen(const struct scenario *scenario)
{
	return list_find(&scenario->variants, scenario_value(scenario, "scenario.variant"));
}

void variants_list(const struct scenario *scenario, struct strv *names)
{
	list_for_each(variant, &scenario->variants)
		if (streq(scenario->variant, "all"))
			strv_add(names, variant->name);
}

static int check_booted_with(const char *append, const char *cmdline, struct error *err)
{
	auto_strv struct strv wanted = {}, booted = {};

	strv_split(&wanted, append, err);
	strv_split(&booted, cmdline, err);
	strv_for_each(word, &wanted) {
		if (strv_contains(&booted, word))
			continue;
		error_set(err, STATUS_SKIP,
			  "it needs a reboot, with %s on the kernel's command line", word);
		return error_fix(err, "after that, run the same command again; or use the lab");
	}
	return 0;
}

int variant_check_native(const struct scenario *scenario, const char *cmdline, struct error *err)
{
	const struct variant *variant = variant_chosen(scenario);

	if (!variant)
		return 0;
	list_for_each(setting, &variant->settings) {
		if (streq(setting->key, "lab.append")) {
			if (check_booted_with(setting->value, cmdline, err))
				return -1;
		} else if (skip_prefix(setting->key, "lab.")) {
			error_set(err, STATUS_SKIP, "it sets %s, which --native cannot change",
				  setting->key);
			return error_fix(err, "use the lab");
		}
	}
	return 0;
}
