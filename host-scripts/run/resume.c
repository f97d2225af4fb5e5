// SPDX-License-Identifier: MIT
/* Claims a folder of runs, and finds those that are done already. */
#include "run/resume.h"

#include <sys/file.h>

#include "common/file.h"
#include "result/folder.h"

static int start_or_resume(const char *root, int dir, const char *mark, const char *wanted,
			   struct error *err)
{
	auto_text struct text found = {};

	if (flock(dir, LOCK_EX | LOCK_NB))
		return error_usage(err, "-o %s: another kvmpress is at work in it", root);
	if (file_load(dir, mark, 2 * MAX_SCENARIO_SIZE + strlen(wanted), &found))
		return folder_check_new(root, err) ?: file_replace(dir, mark, wanted, 0666, err);
	if (streq(text_str(&found), wanted))
		return 0;
	error_usage(err, "-o %s: it was started with other variants, flags or another scenario",
		    root);
	return error_fix(err, "%s/%s has those; give the same, or name a new folder", root, mark);
}

int resume_open(const char *root, const char *mark, const char *wanted, struct error *err)
{
	int dir;

	if (batch_create_root(&(struct batch){ (char *)root }, err))
		return -1;
	dir = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir < 0)
		return error_sys_as(err, STATUS_USAGE, "-o %s", root);
	if (start_or_resume(root, dir, mark, wanted, err))
		close_fd(&dir);
	return dir;
}

int resume_find(const char *folder, struct result *result, bool *done, struct error *err)
{
	auto_free char *path = xasprintf("%s/" RESULT_FILE, folder);
	auto_json json_t *json = json_load_file(path, 0, NULL);

	*done = kernel_had_its_say(verdict_by_name(json_get_text(json, "verdict")));
	if (*done && result && (result_read(result, json, err) || !result->finished)) {
		result_free(result);
		*done = false;
	}
	for (int n = 1; !*done && !access(folder, F_OK); n++) {
		auto_free char *aside = xasprintf("%s-stopped-%d", folder, n);

		if (access(aside, F_OK) && rename(folder, aside))
			return error_sys(err, "cannot move %s aside", folder);
	}
	return 0;
}
