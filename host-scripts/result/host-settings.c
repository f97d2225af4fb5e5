// SPDX-License-Identifier: MIT
/* Puts what a result records of mTHP, compressed swap, KSM and host.set into words. */
#include "result/host-settings.h"

#include <math.h>

#include "common/text.h"
#include "common/units.h"

static void add(host_setting_list *settings, const char *name, const char *value, bool is_detail)
{
	if (*value)
		*list_add(settings) =
			(struct host_setting){ xstrdup(name), xstrdup(value), is_detail };
}

/*
 *	{ "64kB": "always", "128kB": "never", "2048kB": "inherit" }
 *
 * The PMD's size counts only where it departs from the @general mode, which is shown anyway.
 */
static void add_sizes(host_setting_list *settings, const char *name, const json_t *host,
		      const char *member, const char *general)
{
	json_t *sizes = json_object_get(host, member), *value;
	double pmd = json_number_at(host, "thp_bytes").value;
	auto_text struct text used = {};
	const char *size;

	if (!json_is_object(sizes))
		return;
	json_object_foreach(sizes, size, value) {
		uint64_t bytes = strtoull(size, NULL, 10) * KIB;
		const char *mode = json_string_value(value) ?: "";

		if (streq(mode, "inherit") || streq(general, "deny"))
			mode = general;
		if ((double)bytes == pmd ? !streq(mode, general) :
					   !streq(mode, "never") && !streq(mode, "deny"))
			text_addf(&used, "%s%s %s", used.length ? ", " : "", format_size(bytes).s,
				  mode);
	}
	add(settings, name, used.data ?: SETTING_OFF, false);
}

/* A mode is shown as it is, since there may be several that are on. */
static void add_mode(host_setting_list *settings, const char *name, const char *mode,
		     const char *off)
{
	add(settings, name, streq(mode, off) ? SETTING_OFF : mode, false);
}

static void add_zswap(host_setting_list *settings, const json_t *host)
{
	if (!json_is_boolean(json_object_get(host, "zswap")))
		return;
	add(settings, "zswap", json_get_bool(host, "zswap") ? "on" : SETTING_OFF, false);
	if (!json_get_bool(host, "zswap"))
		return;
	add(settings, "zswap's compressor", json_text_at(host, "zswap_parameters/compressor"),
	    true);
	add(settings, "zswap's max_pool_percent",
	    json_text_at(host, "zswap_parameters/max_pool_percent"), true);
}

static double priority_of(const json_t *swap)
{
	return swap ? json_number_at(swap, "priority").value : -INFINITY;
}

static void add_zram(host_setting_list *settings, const json_t *host)
{
	const json_t *swaps = json_object_get(host, "swaps"), *zram = NULL, *other = NULL, *swap;
	size_t i;

	if (!json_is_array(swaps))
		return;
	json_array_foreach(swaps, i, swap) {
		const json_t **first =
			skip_prefix(json_get_text(swap, "path"), "/dev/zram") ? &zram : &other;

		if (priority_of(swap) > priority_of(*first))
			*first = swap;
	}
	if (zram && priority_of(zram) < priority_of(other))
		add(settings, "zram swap", "behind other swap", false);
	else
		add(settings, "zram swap", zram ? "on" : SETTING_OFF, false);
	add(settings, "zram's compressor", json_get_text(zram, "compressor"), true);
}

void host_settings_list(host_setting_list *settings, const json_t *host)
{
	const char *shmem = json_get_text(host, "thp_shmem"), *path;
	json_t *value;

	add_sizes(settings, "mTHP", host, "mthp", json_get_text(host, "thp"));
	add_mode(settings, "shmem THP", streq(shmem, "deny") ? "never" : shmem, "never");
	add_sizes(settings, "shmem mTHP", host, "mthp_shmem", shmem);
	add_zswap(settings, host);
	add_zram(settings, host);
	add_mode(settings, "KSM", json_get_text(host, "ksm"), "0");
	add_mode(settings, "NUMA balancing", json_get_text(host, "numa_balancing"), "0");
	json_object_foreach(json_object_get(host, "set"), path, value)
		add(settings, path, json_string_value(value) ?: "", false);
}

void host_settings_free(host_setting_list *settings)
{
	list_for_each(setting, settings) {
		free(setting->name);
		free(setting->value);
	}
	list_free(settings);
}

char *host_settings_describe(const json_t *host)
{
	auto_host_settings host_setting_list settings = {};
	struct text line = {};

	host_settings_list(&settings, host);
	list_for_each(setting, &settings)
		if (host_setting_is_on(setting))
			text_addf(&line, "%s%s: %s", line.length ? "; " : "", setting->name,
				  setting->value);
	return line.data;
}
