// SPDX-License-Identifier: MIT
/* Checks and writes the files that flags name. */
#include "cli/output-files.h"

#include <libgen.h>

#include "common/file.h"
#include "common/shared-path.h"

static bool lies_in(const char *path, const char *folder)
{
	const char *rest = skip_prefix(path, folder);

	return rest && (*rest == '/' || has_suffix(folder, "/")) &&
	       !strchr(rest + strspn(rest, "/"), '/');
}

/* It may lie in the folder of -o, which is not there yet. */
static int check(const char *flag, const char *path, const char *output, struct error *err)
{
	auto_free char *copy = xstrdup(path ?: "");
	const char *folder = dirname(copy);
	struct stat status;

	if (!path || (output && lies_in(path, output)))
		return 0;
	if (shared_path_check(path, err))
		return error_wrap(err, "%s", flag);
	if (!stat(path, &status) && S_ISDIR(status.st_mode))
		return error_usage(err, "%s: %s is a folder; name a file", flag, path);
	/* Its own value was forgotten, and it took an input. */
	if (!access(path, F_OK) && (has_extension(path, ".json") || has_extension(path, ".csv") ||
				    has_extension(path, ".ini")))
		return error_usage(err, "%s would overwrite %s; put a name of its own after it",
				   flag, path);
	if (access(path, W_OK) && (errno != ENOENT || access(folder, W_OK | X_OK)))
		return error_sys_as(err, STATUS_USAGE, "%s: cannot write %s", flag, path);
	return 0;
}

int outputs_check(const struct arguments *arguments, struct error *err)
{
	return check("--junit", arguments->junit, arguments->spec.output, err)		     ?:
		       check("--markdown", arguments->markdown, arguments->spec.output, err) ?:
		       check("--html", arguments->html, NULL, err);
}

int output_write(const char *path, char *text, struct error *err)
{
	auto_close int fd = shared_path_create(path, err);
	auto_free char *owned = text;

	fflush(stdout);
	/* The arguments were checked at the start, so this is no mistake in them. */
	if (fd < 0) {
		err->status = STATUS_ERROR;
		return -1;
	}
	return write_all(fd, text, strlen(text)) ? error_sys(err, "cannot write %s", path) : 0;
}
