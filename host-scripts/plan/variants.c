// SPDX-License-Identifier: MIT
#include "plan/variants.h"

#include "common/text.h"

static bool is_reserved(const char *name)
{
	return streq(name, "all") || streq(name, "none");
}

int variant_add(struct scenario *scenario, const char *name, struct error *err)
{
	if (is_reserved(name) || json_object_get(scenario->variants, name))
		return error_usage(err, "the name %s is taken; give this variant another", name);
	if (json_object_size(scenario->variants) == MAX_VARIANTS)
		return error_usage(err, "a scenario holds at most %d variants", MAX_VARIANTS);
	json_child(scenario->variants, name);
	return 0;
}

int variant_add_key(struct scenario *scenario, const char *name, const char *key, const char *value,
		    const char *origin, struct error *err)
{
	json_t *keys = json_object_get(scenario->variants, name);

	if (streq(key, "scenario.variant"))
		return error_usage(err, "a variant cannot choose another");
	if (json_object_get(keys, key))
		return error_usage(err, "%.60s is set already, at %s; keep one", key,
				   json_get_text(json_object_get(keys, key), "origin"));
	if (json_object_set_new(
		    keys, key,
		    json_pack("{s:s, s:o}", "value", value, "origin", json_text(origin))))
		return error_usage(err, "the line is not UTF-8; save the file as that");
	return 0;
}

int variant_find(const struct scenario *scenario, const char *name, json_t **keys,
		 struct error *err)
{
	auto_text struct text all = {};
	const char *other;
	json_t *unused;

	*keys = json_object_get(scenario->variants, name);
	if (*keys || !*name || is_reserved(name))
		return 0;
	json_object_foreach(scenario->variants, other, unused)
		text_addf(&all, "%s, ", other);
	return error_usage(err, "there is no variant \"%.60s\" (try %sall or none)", name,
			   text_str(&all));
}

void variants_list(const struct scenario *scenario, struct strv *names)
{
	const char *name;
	json_t *unused;

	json_object_foreach(scenario->variants, name, unused)
		if (streq(scenario->variant, "all"))
			strv_add(names, name);
}

static int check_booted_with(const char *append, const char *cmdline, struct error *err)
{
	auto_strv struct strv wanted = {};
	auto_strv struct strv booted = {};

	strv_split(&wanted, append, err);
	strv_split(&booted, cmdline, err);
	for (size_t i = 0; i < wanted.count; i++) {
		if (strv_contains(&booted, wanted.items[i]))
			continue;
		error_set(err, STATUS_SKIP,
			  "it needs a reboot, with %s on the kernel's command line",
			  wanted.items[i]);
		return error_fix(err, "after that, run the same command again; or use the lab");
	}
	return 0;
}

int variant_check_native(const struct scenario *scenario, const char *cmdline, struct error *err)
{
	const char *key;
	json_t *unused;

	json_object_foreach(variant_chosen(scenario), key, unused) {
		if (streq(key, "lab.append")) {
			if (check_booted_with(scenario->lab.append, cmdline, err))
				return -1;
		} else if (skip_prefix(key, "lab.")) {
			error_set(err, STATUS_SKIP, "it sets %s, which --native cannot change",
				  key);
			return error_fix(err, "use the lab");
		}
	}
	return 0;
}
