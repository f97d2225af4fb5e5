// SPDX-License-Identifier: MIT
/* Changes a setting from the check's process, and remembers what it was. */
#include "check/exact/changes.h"

#include "common/file.h"
#include "kernelfs/mm-settings.h"

struct exact_setting {
	char *path, *old, *now;
	bool journalled;
};

static int change(struct exact_setting *setting, const char *value, struct error *err)
{
	if (!streq(setting->now, value) && file_write(AT_FDCWD, setting->path, value, err)) {
		err->status = STATUS_SKIP;
		return -1;
	}
	replace_string(&setting->now, value);
	return 0;
}

int exact_set(struct exact *exact, const char *path, const char *value, struct error *err)
{
	struct exact_setting *setting = list_find(&exact->settings, path);

	if (!setting) {
		char *old = setting_read(path);

		if (!old)
			return error_sys_as(err, STATUS_SKIP, "cannot read %s", path);
		setting = list_get(&exact->settings, path);
		setting->old = old;
		setting->now = xstrdup(old);
	}
	if (!setting->journalled && !streq(setting->now, value)) {
		exact_journal(exact, CHANGE_SETTING, path);
		setting->journalled = true;
	}
	return change(setting, value, err);
}

void exact_unset(struct exact *exact, const char *path)
{
	struct exact_setting *setting = list_find(&exact->settings, path);
	struct error unused;

	if (setting)
		change(setting, setting->old, &unused);
}

void exact_unset_all(struct exact *exact)
{
	list_for_each(setting, &exact->settings)
		exact_unset(exact, setting->path);
}
