// SPDX-License-Identifier: MIT
/* Refuses, for root, a path that another user may have planted. */
#include "common/shared-path.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_planted(const struct stat *entry, const struct stat *folder)
{
	uid_t behind_sudo = (uid_t)strtoul(getenv("SUDO_UID") ?: "0", NULL, 10);

	if (!(folder->st_mode & S_IWOTH))
		return false;
	/* A hard link has the owner of its target. */
	return (entry->st_uid && entry->st_uid != behind_sudo) ||
	       (!S_ISDIR(entry->st_mode) && entry->st_nlink > 1);
}

int shared_path_check(const char *path, struct error *err)
{
	auto_free char *part = xasprintf("%s/", path);
	struct stat folder, entry;

	if (geteuid() || stat(*path == '/' ? "/" : ".", &folder))
		return 0;
	for (char *slash = strchr(part + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (lstat(part, &entry))
			break;
		if (!streq(basename(part), "..") && !same_file(&entry, &folder) &&
		    is_planted(&entry, &folder)) {
			error_usage(
				err,
				"%s lies in a folder that everybody may write, and another user may have put it there",
				part);
			return error_fix(err, "root does not follow that: name another place");
		}
		if (stat(part, &folder))
			break;
		*slash = '/';
	}
	return 0;
}

int shared_path_create(const char *path, struct error *err)
{
	int fd;

	if (shared_path_check(path, err))
		return -1;
	fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd < 0 && errno == EEXIST) {
		/* The file may have been planted since the first check. */
		if (shared_path_check(path, err))
			return -1;
		fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	}
	return fd < 0 ? error_sys_as(err, STATUS_USAGE, "cannot create %s", path) : fd;
}
