// SPDX-License-Identifier: MIT
/* Writes the files that host.set names, but only those that can be put back. */
#include "host/own-settings.h"

#include <linux/magic.h>
#include <sys/vfs.h>

#include "common/file.h"
#include "host/settings.h"
#include "scenario/host-set.h"
#include "scenario/keys.h"

#define VM "/proc/sys/vm/"
#define LEAVE_OUT "leave it out; kvmpress shell lets you write it in a lab"

/* To write one of a pair sets the other to 0. */
static const char *const pairs[][2] = {
	{ VM "dirty_bytes", VM "dirty_ratio" },
	{ VM "dirty_background_bytes", VM "dirty_background_ratio" },
	{ VM "overcommit_kbytes", VM "overcommit_ratio" },
};

static bool as_number(const char *word, unsigned long long *number)
{
	char *end;

	*number = strtoull(word, &end, 0);
	if (truth_of(word) < 0)
		return !*end;
	*number = truth_of(word);
	return true;
}

static bool word_means(const char *got, const char *word)
{
	unsigned long long a, b;

	return streq(got, word) || (as_number(got, &a) && as_number(word, &b) && a == b);
}

bool setting_means(const char *got, const char *value)
{
	auto_strv struct strv a = {}, b = {};
	struct error ignored;

	if (strv_split(&a, got, &ignored) || strv_split(&b, value, &ignored) || a.count != b.count)
		return streq(got, value);
	for (size_t i = 0; i < a.count; i++)
		if (!word_means(a.items[i], b.items[i]))
			return false;
	return true;
}

static int check_place(const char *path, const char *real, struct error *err)
{
	struct statfs system;

	if (host_set_check_path(real, err)) {
		err->status = STATUS_ERROR;
		return error_wrap(err, "%s leads elsewhere by a link", path);
	}
	if (!statfs(real, &system) &&
	    (system.f_type == SYSFS_MAGIC || system.f_type == PROC_SUPER_MAGIC))
		return 0;
	error_set(err, STATUS_ERROR, "%s is in another file system than sysfs or procfs", path);
	return error_fix(err, LEAVE_OUT);
}

/* It goes by the mode, since root may open more, and a read of some files blocks. */
static int check_file(const char *path, struct error *err)
{
	auto_free char *real = realpath(path, NULL);
	struct stat status;

	if (!real || stat(real, &status)) {
		error_sys_as(err, STATUS_SKIP, "this kernel has no %s", path);
		return error_fix(err, "check the spelling, or use a kernel that has the feature");
	}
	if (check_place(path, real, err))
		return -1;
	if (!S_ISREG(status.st_mode))
		return error_set(err, STATUS_ERROR, "%s is a folder; name a file in it", path);
	if (!(status.st_mode & 0222)) {
		error_set(err, STATUS_ERROR, "%s is read-only", path);
		return error_fix(err,
				 "a module's parameter can be given at boot, as with lab.append");
	}
	if (status.st_mode & 0444)
		return 0;
	error_set(err, STATUS_ERROR, "%s cannot be read back, and so could not be restored", path);
	return error_fix(err, LEAVE_OUT);
}

/* The file whose present value undoes a write to @path. */
static const char *restored_through(const char *path)
{
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		for (size_t side = 0; side < 2; side++) {
			uint64_t other;

			if (streq(path, pairs[i][side]) &&
			    file_read_number(AT_FDCWD, pairs[i][!side], &other) && other)
				return pairs[i][!side];
		}
	}
	return path;
}

/* Tries the restore first. One that failed later would stay in the journal, and block all runs. */
static int guard(struct journal *journal, const char *path, struct error *err)
{
	auto_free char *old = setting_read(path);

	if (!old)
		error_sys(err, "it cannot be read");
	else if (strchr(old, '\n') || !is_utf8(old))
		error_set(err, STATUS_ERROR, "it holds more than a line of text");
	else if (!setting_restore(path, old, err))
		return journal_add(journal, CHANGE_SETTING, path, old, err);
	error_wrap(err, "%s could not be restored", path);
	return error_fix(err, LEAVE_OUT);
}

static int apply(struct journal *journal, const struct host_entry *entry, struct error *err)
{
	auto_free char *old = NULL, *whole = NULL;

	if (check_file(entry->path, err))
		return -1;
	old = setting_read(entry->path);
	if (old && streq(old, entry->value))
		return 0;
	if (guard(journal, restored_through(entry->path), err))
		return -1;
	if (!file_write(AT_FDCWD, entry->path, entry->value, err))
		return 0;
	whole = file_read(AT_FDCWD, entry->path);
	err->status = STATUS_SKIP;
	return error_fix(err, "give a value that this kernel takes; the file reads: %.200s",
			 whole ?: "");
}

int own_settings_apply(struct journal *journal, const char *set, struct strv *warnings,
		       struct error *err)
{
	auto_host_entries host_entry_list entries = {};

	host_set_list(&entries, set);
	list_for_each(entry, &entries)
		if (apply(journal, entry, err))
			return error_wrap(err, HOST_SET);
	/* Only now, as one setting can change another. */
	list_for_each(entry, &entries) {
		auto_free char *got = setting_read(entry->path);

		if (!got || !setting_means(got, entry->value))
			strv_addf(warnings, HOST_SET ": %s was set to %s and reads back as %s",
				  entry->path, entry->value, got ?: "nothing");
	}
	return 0;
}

json_t *own_settings_read(const char *set)
{
	auto_host_entries host_entry_list entries = {};
	json_t *values = json_object();

	host_set_list(&entries, set);
	list_for_each(entry, &entries) {
		auto_free char *value = setting_read(entry->path);

		json_set_text(values, entry->path, value);
	}
	return values;
}
