// SPDX-License-Identifier: MIT
/* Finds our own files, and the cache. */
#include "support/paths.h"

#include <libgen.h>

#include "common/file.h"

char *path_if_there(const char *format, ...)
{
	auto_free char *path = FORMAT_ARGS(format);

	return access(path, R_OK) ? NULL : xstrdup(path);
}

/* Relative to the running program, so that an installed tree can be moved. */
char *path_of_own(const char *name, struct error *err)
{
	/* The first two are a build folder's, and must win over an installed tree beside it. */
	static const char *const folders[] = { "host-scripts", ".", BINDIR_TO_LIBEXEC,
					       BINDIR_TO_DATA };
	auto_free char *self = realpath("/proc/self/exe", NULL);
	const char *bindir;

	if (!self) {
		error_sys(err, "cannot tell where kvmpress is installed");
		return NULL;
	}
	bindir = dirname(self);
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		auto_free char *path =
			xasprintf("%s/%s/%s", folders[i][0] == '/' ? "" : bindir, folders[i], name);
		char *found = realpath(path, NULL);

		if (found)
			return found;
	}
	error_set(err, STATUS_ERROR, "%s is neither in %s nor where it gets installed", name,
		  bindir);
	error_fix(err, "build or install kvmpress again");
	return NULL;
}

char *path_in_cache(const char *name, struct error *err)
{
	const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
	char *path = NULL;

	if (cache && cache[0] == '/')
		path = xasprintf("%s/kvmpress/%s", cache, name);
	else if (home && home[0] == '/')
		path = xasprintf("%s/.cache/kvmpress/%s", home, name);
	else
		error_set(err, STATUS_ERROR,
			  "there is no folder for the cache, as HOME is not set");

	if (path && !make_folders(path, 0755, err)) {
		if (!access(path, W_OK))
			return path;
		error_sys(err, "cannot write to %s", path);
	}
	error_fix(err, "set XDG_CACHE_HOME to the absolute path of a folder that you can write");
	free(path);
	return NULL;
}
