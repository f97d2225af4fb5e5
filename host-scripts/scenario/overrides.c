// SPDX-License-Identifier: MIT
/* Joins or replaces the values of a key that the command line sets more than once. */
#include "scenario/overrides.h"

#include "common/list.h"
#include "scenario/host-set.h"

bool same_key(const char *a, const char *b)
{
	size_t length;

	a += strspn(a, " \t");
	b += strspn(b, " \t");
	length = strcspn(a, "= \t");
	return length == strcspn(b, "= \t") && !strncasecmp(a, b, length);
}

/* What stands between two values of a key that holds a list. NULL for any other key. */
static const char *separator_of(const char *setting)
{
	for_each_entry(key, STRINGS("lab.append", "lab.qemu_args", "guest.qemu_args",
				    "memcached.args", HOST_SET))
		if (same_key(setting, key))
			return " ";
	return same_key(setting, "probe.trace") || same_key(setting, "scenario.judge") ? "," : NULL;
}

static const char *value_of(const char *setting)
{
	const char *value = strchr(setting, '=');

	return value ? value + 1 + strspn(value + 1, " \t") : NULL;
}

bool settings_clash(const char *a, const char *b)
{
	return same_key(a, b) &&
	       (!same_key(a, HOST_SET) || host_sets_overlap(value_of(a) ?: "", value_of(b) ?: ""));
}

/* One without a value stays as it is, for the scenario's parser to refuse. */
static bool is_displaced(const char *old, const char *setting)
{
	return value_of(old) && value_of(setting) && same_key(old, setting);
}

void overrides_replace(struct strv *overrides, const char *setting)
{
	struct strv kept = {};

	strv_for_each(old, overrides)
		if (!is_displaced(old, setting))
			strv_add(&kept, old);
	strv_add(&kept, setting);
	strv_free(overrides);
	*overrides = kept;
}

bool overrides_add(struct strv *overrides, const char *setting)
{
	const char *separator = separator_of(setting), *value = value_of(setting), *old = NULL;
	auto_free char *joined = NULL;
	bool kept;

	strv_for_each(it, overrides)
		if (is_displaced(it, setting))
			old = it;
	if (old && separator)
		joined = xasprintf("%s%s%s", old, *value_of(old) && *value ? separator : "", value);
	kept = !old || separator || streq(value_of(old), value);
	overrides_replace(overrides, joined ?: setting);
	return kept;
}
