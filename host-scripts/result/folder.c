// SPDX-License-Identifier: MIT
/* Creates the folder of a result, and writes its files. */
#include "result/folder.h"

#include <dirent.h>
#include <time.h>

#include "common/file.h"
#include "common/shared-path.h"

/* For the metrics of one more phase, and the last console lines. */
#define SPACE_TO_GROW (1 << 20)

int folder_check_new(const char *path, struct error *err)
{
	size_t entries = 0;
	DIR *dir;

	if (shared_path_check(path, err))
		return error_wrap(err, "-o");
	dir = opendir(path);
	if (!dir && errno == ENOENT && *path)
		return 0;
	if (!dir)
		return error_sys_as(err, STATUS_USAGE, "-o %s", path);
	for (struct dirent *entry; (entry = readdir(dir));)
		entries += !streq(entry->d_name, ".") && !streq(entry->d_name, "..");
	closedir(dir);
	if (!entries)
		return 0;
	error_usage(err, "-o %s: the folder is not empty", path);
	return error_fix(err, "name a new or empty one; kvmpress never overwrites a result");
}

/* Two runs may start in the same second. */
char *folder_default_path(void)
{
	time_t now = time(NULL);
	struct tm utc;
	char stamp[48], *path = NULL;

	strftime(stamp, sizeof(stamp), DEFAULT_PARENT "/%Y%m%dT%H%M%SZ", gmtime_r(&now, &utc));
	for (int n = 1; !path || !faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW); n++) {
		free(path);
		path = n == 1 ? xstrdup(stamp) : xasprintf("%s-%d", stamp, n);
	}
	return path;
}

char *folder_create_default(struct error *err)
{
	if (make_folders(DEFAULT_PARENT, 0777, err))
		return NULL;
	for (;;) {
		auto_free char *path = folder_default_path();

		if (!mkdir(path, 0777))
			return xstrdup(path);
		if (errno != EEXIST) {
			error_sys(err, "cannot create the folder %s", path);
			return NULL;
		}
	}
}

/* Creating the first file exclusively keeps out a second run that was given the same folder. */
static int claim(struct folder *folder, struct error *err)
{
	auto_close int first = -1;

	folder->dir = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->dir >= 0)
		first = openat(folder->dir, FILE_PROGRESS, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			       0666);
	if (first >= 0)
		return 0;
	error_sys(err, "cannot start a result in %s", folder->path);
	close_fd(&folder->dir);
	return -1;
}

static int create(struct folder *folder, struct error *err)
{
	folder->path = folder->path ?: folder_create_default(err);
	if (!folder->path || make_folders(folder->path, 0777, err) || claim(folder, err)) {
		err->status = STATUS_USAGE;
		return error_fix(err, "give -o a new folder in a place that you can write");
	}
	list_for_each(file, &folder->early)
		record_append(&folder->record, file->name, file->text);
	return 0;
}

static int open_subfolder(struct record *record, const char *name, struct error *err)
{
	return subfolder_open(((struct folder *)record)->dir, name, err);
}

static int append(struct record *record, const char *file, const void *bytes, size_t count,
		  struct error *err)
{
	struct folder *folder = (struct folder *)record;
	auto_free char *first = xasprintf("%.*s", (int)strcspn(file, "/"), file);
	auto_close int subfolder = -1, fd = -1;

	if (folder->dir < 0) {
		char **text = &list_get(&folder->early, file)->text;
		auto_free char *before = *text;

		*text = xasprintf("%s%.*s", before ?: "", (int)count, (const char *)bytes);
		return 0;
	}
	if (!streq(first, file) && (subfolder = open_subfolder(record, first, err)) < 0)
		return -1;
	fd = openat(subfolder < 0 ? folder->dir : subfolder, basename(file),
		    O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
	if (fd < 0 || write_all(fd, bytes, count))
		return error_sys(err, "cannot write %s/%s", folder->path, file);
	return 0;
}

/* Until the run has finished, some disk space is held, so that the last result fits. */
static int save(struct record *record, struct error *err)
{
	struct folder *folder = (struct folder *)record;
	auto_free char *text = result_to_text(&record->result);

	if (folder->on_save) {
		progress_erase(&record->progress);
		folder->on_save(folder->context, &record->result);
	}
	if (folder->dir < 0 && create(folder, err))
		return -1;
	if (record->result.finished) {
		close_fd(&folder->reserve);
		/* Some file systems hand out freed blocks only after their next commit. */
		if (record->failed)
			syncfs(folder->dir);
	}
	if (file_replace(folder->dir, RESULT_FILE, text, 0666, err))
		return error_wrap(err, "%s", folder->path);
	if (!record->result.finished && folder->reserve < 0)
		folder->reserve = openat(folder->dir, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, 0600);
	if (folder->reserve >= 0)
		fallocate(folder->reserve, 0, 0, (off_t)(2 * strlen(text) + SPACE_TO_GROW));
	return 0;
}

int folder_init(struct folder *folder, const char *path, struct error *err)
{
	static const struct record_ops ops = { append, save, open_subfolder };

	*folder = (struct folder){ .path = path ? xstrdup(path) : NULL, .dir = -1, .reserve = -1 };
	record_init(&folder->record, &ops);
	return path ? folder_check_new(path, err) : 0;
}

void folder_free(struct folder *folder)
{
	list_for_each(file, &folder->early) {
		free(file->name);
		free(file->text);
	}
	list_free(&folder->early);
	result_free(&folder->record.result);
	close_fd(&folder->reserve);
	close_fd(&folder->dir);
	free(folder->path);
}
