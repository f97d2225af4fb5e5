// SPDX-License-Identifier: MIT
/* Has sha256sum hash a file, and remembers the answer. */
#include "support/file-hash.h"

#include <sys/stat.h>
#include <time.h>

#include "common/schema.h"
#include "common/units.h"
#include "support/tool.h"

/* Two writes that are closer than this may leave a file with the same time. */
#define COARSEST_TIME_SECONDS 2
#define SLOW_TO_READ (256 * MIB)

static char *read_hash(const char *path, struct progress *progress, struct error *err)
{
	auto_strv struct strv argv = {};
	auto_free char *line = NULL;

	strv_add_all(&argv, "sha256sum", "--", path);
	line = tool_run(&argv, progress, err);
	/* It starts with a backslash if it had to escape the name. */
	return line ? xasprintf("%.*s", SHA256_LENGTH, line + (line[0] == '\\')) : NULL;
}

char *file_hash(const char *path, struct progress *progress, struct error *err)
{
	static text_map known;
	auto_free char *key = NULL;
	struct stat status;
	char **hash;

	if (stat(path, &status) || labs(time(NULL) - status.st_ctime) <= COARSEST_TIME_SECONDS)
		return read_hash(path, progress, err);
	key = xasprintf("%jx %jx %jx.%lx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
			(uintmax_t)status.st_ctime, status.st_ctim.tv_nsec);
	hash = &list_get(&known, key)->text;
	if (!*hash && progress && (uint64_t)status.st_size > SLOW_TO_READ)
		progress_step(progress, "reading %s", path);
	*hash = *hash ?: read_hash(path, progress, err);
	return *hash ? xstrdup(*hash) : NULL;
}

char *file_sha256(const char *path)
{
	struct error ignored;

	return file_hash(path, NULL, &ignored);
}
