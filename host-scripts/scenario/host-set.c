// SPDX-License-Identifier: MIT
/* Parses host.set, and refuses the files that must not be set. */
#include "scenario/host-set.h"

#include <fnmatch.h>

#include "common/strv.h"
#include "common/text.h"

#define EXAMPLE "/sys/module/zswap/parameters/enabled=Y"

/* Others of these kinds are found on the host, by their mode or by what they hold. */
static const struct {
	const char *pattern, *why;
} refused[] = {
	{ "/proc/@(sysrq-trigger|sys/vm/@(drop_caches|compact_memory|stat_refresh))",
	  "it starts an action and cannot be read back" },
	{ "/sys/@(power/state|devices/system/node/node*/@(compact|reclaim))",
	  "it starts an action and cannot be read back" },
	{ "/proc/sys/kernel/@(tainted|@(modules|kexec_load|unprivileged_bpf)_disabled)",
	  "the kernel may refuse to change it back" },
	{ "/proc/@(self|thread-self|+([0-9]))/*", "it belongs to a process and ends with that" },
};

int host_set_check_path(const char *path, struct error *err)
{
	if (!skip_prefix(path, "/sys/") && !skip_prefix(path, "/proc/")) {
		error_usage(err, "\"%.200s\" is not in /sys or /proc", path);
		return error_fix(err, "give the file's whole path, as in /proc/sys/vm/swappiness");
	}
	if (!fnmatch("*/@(|.|..)?(/*)", path, FNM_EXTMATCH)) {
		error_usage(err, "%.200s has \"..\", \".\" or a slash too many", path);
		return error_fix(err, "give the file's plain path");
	}
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		if (fnmatch(refused[i].pattern, path, FNM_EXTMATCH))
			continue;
		error_usage(err, "%.200s could not be restored, since %s", path, refused[i].why);
		return error_fix(err, "leave it out; kvmpress shell lets you write it in a lab");
	}
	return 0;
}

static int check_value(const char *path, const char *value, struct error *err)
{
	if (!value[strspn(value, " \t")])
		return error_usage(err, "%.200s has no value; put one straight after the =", path);
	if (has_suffix(value, ",") || strstr(value, ",/sys/") || strstr(value, ",/proc/"))
		return error_usage(err, "blanks separate the entries; drop the comma after %.200s",
				   path);
	if (strchr(value, '['))
		return error_usage(err, "give %.200s only the word that you choose, without [ ]",
				   path);
	return 0;
}

int host_set_check(const char *text, struct error *err)
{
	auto_strv struct strv words = {};

	if (strv_split(&words, text, err))
		return -1;
	strv_for_each(word, &words) {
		char *value = strchr(word, '=');

		if (!value) {
			error_usage(err, "\"%.200s\" is not PATH=VALUE, as in " EXAMPLE, word);
			return error_fix(
				err,
				"put no blank around the =, and quote a value that has blanks: PATH='1 2'");
		}
		*value++ = '\0';
		if (host_set_check_path(word, err) || check_value(word, value, err))
			return -1;
	}
	return 0;
}

static void remove_entry(host_entry_list *entries, size_t index)
{
	free(entries->items[index]->path);
	free(entries->items[index]->value);
	list_remove(entries, index);
}

void host_set_list(host_entry_list *entries, const char *text)
{
	auto_strv struct strv words = {};
	struct error ignored;

	strv_split(&words, text, &ignored);
	strv_for_each(word, &words) {
		char *value = strchr(word, '=');

		if (!value)
			continue;
		*value++ = '\0';
		for (size_t i = entries->count; i--;)
			if (streq(entries->items[i]->path, word))
				remove_entry(entries, i);
		*list_add(entries) = (struct host_entry){ xstrdup(word), xstrdup(value) };
	}
}

void host_entries_free(host_entry_list *entries)
{
	while (entries->count)
		remove_entry(entries, entries->count - 1);
	list_free(entries);
}

bool host_set_names(const char *text, const char *path)
{
	auto_host_entries host_entry_list entries = {};

	host_set_list(&entries, text);
	return list_find(&entries, path);
}

bool host_sets_overlap(const char *a, const char *b)
{
	auto_host_entries host_entry_list entries = {};

	host_set_list(&entries, a);
	list_for_each(entry, &entries)
		if (host_set_names(b, entry->path))
			return true;
	return false;
}
