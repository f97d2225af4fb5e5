// SPDX-License-Identifier: MIT
/* Claims a folder of runs, and finds those that are done already. */
#include "campaign/resume.h"

#include <fnmatch.h>
#include <sys/file.h>

#include "campaign/inputs.h"
#include "common/file.h"
#include "common/shared-path.h"
#include "result/folder.h"

#define ASIDE "-stopped-"

int resume_check_inputs(const char *root, const char *before, const char *now, struct error *err)
{
	auto_free char *changed = inputs_find_changed(before, now);

	if (!changed)
		return 0;
	error_usage(err, "%s has changed since the runs in %s were started", changed, root);
	return error_fix(err, "put it back as it was, or give -o a new folder");
}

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
	if (resume_check_inputs(root, text_str(&found), wanted, err))
		return -1;
	error_usage(
		err,
		"-o %s: it was started with other variants, flags or patches, another scenario or another kvmpress",
		root);
	return error_fix(err, "%s/%s has those; give the same, or name a new folder", root, mark);
}

int resume_check_root(const char *root, const char *mark, struct error *err)
{
	auto_free char *path = xasprintf("%s/%s", root, mark);

	if (access(path, F_OK))
		return folder_check_new(root, err);
	return shared_path_check(root, err) ? error_wrap(err, "-o") : 0;
}

int resume_open(struct batch *batch, const char *mark, const char *wanted, struct error *err)
{
	int dir;

	if (batch_create_root(batch, err))
		return -1;
	dir = open(batch->root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir < 0)
		return error_sys_as(err, STATUS_USAGE, "-o %s", batch->root);
	if (start_or_resume(batch->root, dir, mark, wanted, err))
		close_fd(&dir);
	return dir;
}

int resume_move_aside(const char *folder, struct error *err)
{
	for (int n = 1; !access(folder, F_OK); n++) {
		auto_free char *aside = xasprintf("%s" ASIDE "%d", folder, n);

		if (access(aside, F_OK) && rename(folder, aside))
			return error_sys(err, "cannot move %s aside", folder);
	}
	return 0;
}

bool resume_has_repeated(const char *folder)
{
	return !fnmatch("+([0-9])" ASIDE "+([0-9])", basename(folder), FNM_EXTMATCH);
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
	return *done ? 0 : resume_move_aside(folder, err);
}
