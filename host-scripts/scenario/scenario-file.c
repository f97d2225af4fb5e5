// SPDX-License-Identifier: MIT
/* Finds a scenario among the built-in ones or as a file, and reads its text. */
#include "scenario/scenario-file.h"

#include <dirent.h>

#include "common/file.h"
#include "common/user-text.h"
#include "scenario/scenario.h"
#include "support/paths.h"

int scenario_list_built_in(struct strv *names, struct error *err)
{
	auto_free char *folder = path_of_own("scenarios", err);
	struct dirent **entries;
	int count = folder ? scandir(folder, &entries, NULL, alphasort) : -1;

	if (count < 0)
		return folder ? error_sys(err, "cannot list %s", folder) : -1;
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (has_suffix(name, ".ini"))
			strv_addf(names, "%.*s", (int)(strlen(name) - strlen(".ini")), name);
		free(entries[i]);
	}
	free(entries);
	return 0;
}

/* A built-in name wins, so that a stray file cannot change what "smoke" means. */
static char *find_scenario(const char *name, struct error *err)
{
	auto_free char *folder = NULL, *path = NULL;

	if (strchr(name, '/'))
		return xstrdup(name);
	folder = path_of_own("scenarios", err);
	if (!folder)
		return NULL;
	path = xasprintf("%s/%s.ini", folder, name);
	return xstrdup(access(path, F_OK) ? name : path);
}

int scenario_file_read(const char *name, char **file, char **content, struct error *err)
{
	auto_free char *path = find_scenario(name, err);
	auto_text struct text text = {};

	if (!path)
		return -1;
	if (file_load(AT_FDCWD, path, MAX_SCENARIO_SIZE, &text)) {
		error_sys_as(err, STATUS_USAGE, "cannot read the scenario %s", name);
		return error_fix(err,
				 "give a file of up to 1M, or a name that kvmpress list shows");
	}
	if (!user_text_decode(&text)) {
		error_usage(err, "%s is not plain text", name);
		return error_fix(err, "if it is UTF-16, save it as UTF-8");
	}
	user_text_tidy(&text);
	*file = xstrdup(streq(path, name) ? name : basename(path));
	*content = text_steal(&text);
	return 0;
}
