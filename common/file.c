// SPDX-License-Identifier: MIT
/* Reads, writes and removes files and folders. */
#include "common/file.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "common/shared-path.h"
#include "common/units.h"

int file_load(int dir, const char *path, size_t limit, struct text *text)
{
	auto_close int fd = openat(dir, path, O_RDONLY | O_CLOEXEC);
	ssize_t got;

	if (fd < 0)
		return -1;
	while ((got = text_read(text, fd)) > 0) {
		if (text->length > limit) {
			errno = EFBIG;
			return -1;
		}
	}
	return got ? -1 : 0;
}

char *file_read(int dir, const char *path)
{
	auto_text struct text text = {};

	return file_load(dir, path, 64 * MIB, &text) ? NULL : trim(text_steal(&text));
}

bool file_read_number(int dir, const char *path, uint64_t *number)
{
	auto_free char *text = file_read(dir, path);
	struct error ignored;

	return text && !parse_count(text, 0, UINT64_MAX, number, &ignored);
}

void raise_file_limit(void)
{
	struct rlimit files;

	if (!getrlimit(RLIMIT_NOFILE, &files)) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
}

int write_all(int fd, const void *bytes, size_t count)
{
	const char *at = bytes;

	while (count) {
		ssize_t done = TEMP_FAILURE_RETRY(write(fd, at, count));

		if (done < 0)
			return -1;
		at += done;
		count -= done;
	}
	return 0;
}

int file_write(int dir, const char *path, const char *value, struct error *err)
{
	auto_close int fd = openat(dir, path, O_WRONLY | O_TRUNC | O_CLOEXEC);

	if (fd < 0 || write_all(fd, value, strlen(value)))
		return error_sys(err, "cannot write \"%s\" to %s", value, path);
	return 0;
}

int file_replace(int dir, const char *name, const char *content, mode_t mode, struct error *err)
{
	auto_free char *draft = xasprintf("%s" DRAFT_SUFFIX, name);
	auto_close int fd = -1;

	unlinkat(dir, draft, 0);
	fd = openat(dir, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
	if (fd < 0 || write_all(fd, content, strlen(content)) || fsync(fd) ||
	    renameat(dir, draft, dir, name)) {
		error_sys(err, "cannot write %s", name);
		unlinkat(dir, draft, 0);
		return -1;
	}
	return 0;
}

int make_folders(const char *path, mode_t mode, struct error *err)
{
	auto_free char *part = xasprintf("%s/", path);

	for (char *slash = strchr(part + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		if (mkdir(part, mode) && errno != EEXIST)
			return error_sys(err, "cannot create the folder %s", part);
		if (shared_path_check(part, err))
			return -1;
		*slash = '/';
	}
	return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return remove(path);
}

int remove_tree(const char *path)
{
	return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) && errno != ENOENT ?
		       -1 :
		       0;
}

char *path_collapse(const char *path)
{
	auto_free char *copy = xstrdup(path);
	struct text kept = {};
	char *rest = copy;

	for (char *part; (part = strsep(&rest, "/"));) {
		if (streq(part, "..") && kept.length) {
			const char *slash = memrchr(kept.data, '/', kept.length - 1);

			kept.length = slash ? (size_t)(slash + 1 - kept.data) : 0;
		} else if (!streq(part, ".")) {
			text_addf(&kept, "%s%s", part, rest ? "/" : "");
		}
	}
	return text_steal(&kept);
}
