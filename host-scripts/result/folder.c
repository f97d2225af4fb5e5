// SPDX-License-Identifier: MIT
#include "result/folder.h"

#include <dirent.h>
#include <sys/stat.h>
#include <time.h>

#include "common/file.h"
#include "common/message.h"
#include "common/shared-path.h"

#define DEFAULT_PARENT "kvmpress-results"

static const char *const names[LOG_FILES] = {
	[FILE_PLAN] = "plan.txt",
	[FILE_SCENARIO] = "scenario.ini",
	[FILE_SERIES] = "series.jsonl",
	[FILE_PROGRESS] = "progress.log",
	[FILE_KERNEL] = "kernel.log",
	[FILE_LAB_CONSOLE] = "console-lab.log",
	[FILE_HOST_OUTPUT] = "console-host.log",
};

static int check_new_or_empty(const char *path, struct error *err)
{
	DIR *dir = opendir(path);
	size_t entries = 0;

	if (!dir)
		return errno == ENOENT && *path ? 0 :
						  error_sys_as(err, STATUS_USAGE, "-o %s", path);
	for (struct dirent *entry; (entry = readdir(dir));)
		entries += !streq(entry->d_name, ".") && !streq(entry->d_name, "..");
	closedir(dir);
	if (!entries)
		return 0;
	error_usage(err, "-o %s: the folder is not empty", path);
	return error_fix(err, "name a new or empty one; kvmpress never overwrites a result");
}

int folder_init(struct folder *folder, const char *path, int relay_fd, struct error *err)
{
	*folder = (struct folder){
		.path = path ? xstrdup(path) : NULL, .dir = -1, .reserve = -1, .relay_fd = relay_fd
	};
	if (path && shared_path_check(path, err))
		return error_wrap(err, "-o");
	return path ? check_new_or_empty(path, err) : 0;
}

char *folder_default_path(void)
{
	time_t now = time(NULL);
	struct tm utc;
	char stamp[32];

	strftime(stamp, sizeof(stamp), "%Y%m%dT%H%M%SZ", gmtime_r(&now, &utc));
	return xasprintf(DEFAULT_PARENT "/%s", stamp);
}

/* Two runs may start in the same second. */
static int make_default(struct folder *folder, struct error *err)
{
	auto_free char *path = folder_default_path();

	if (make_folders(DEFAULT_PARENT, 0777, err))
		return -1;
	for (int n = 1;; n++) {
		free(folder->path);
		folder->path = n == 1 ? xstrdup(path) : xasprintf("%s-%d", path, n);
		if (!mkdir(folder->path, 0777))
			return 0;
		if (errno != EEXIST)
			return error_sys(err, "cannot create the folder %s", folder->path);
	}
}

/* Creating the first file exclusively keeps out a second run that was given the same folder. */
static int claim(struct folder *folder, struct error *err)
{
	auto_close int first = -1;

	folder->dir = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->dir >= 0)
		first = openat(folder->dir, names[FILE_PROGRESS],
			       O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (first >= 0)
		return 0;
	error_sys(err, "cannot start a result in %s", folder->path);
	close_fd(&folder->dir);
	return -1;
}

int folder_create(struct folder *folder, struct error *err)
{
	if (folder->dir >= 0 || folder->relay_fd >= 0)
		return 0;
	if ((folder->path ? make_folders(folder->path, 0777, err) : make_default(folder, err)) ||
	    claim(folder, err)) {
		err->status = STATUS_USAGE;
		return error_fix(err, "give -o a new folder in a place that you can write");
	}
	for (size_t i = 0; i < LOG_FILES; i++) {
		if (folder->early[i].length)
			folder_append(folder, i, folder->early[i].data);
		text_free(&folder->early[i]);
	}
	return 0;
}

void folder_free(struct folder *folder)
{
	for (size_t i = 0; i < LOG_FILES; i++)
		text_free(&folder->early[i]);
	close_fd(&folder->reserve);
	close_fd(&folder->dir);
	free(folder->path);
}

void folder_reserve(struct folder *folder, size_t size)
{
	if (size && folder->reserve < 0)
		folder->reserve = openat(folder->dir, ".", O_WRONLY | O_TMPFILE | O_CLOEXEC, 0600);
	if (size) {
		fallocate(folder->reserve, 0, 0, (off_t)size);
	} else if (folder->reserve >= 0) {
		close_fd(&folder->reserve);
		/* Some file systems hand out freed blocks only after their next commit. */
		if (folder->failed)
			syncfs(folder->dir);
	}
}

static void append(struct folder *folder, const char *name, const char *text)
{
	auto_close int fd = openat(folder->dir, name,
				   O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);

	if ((fd < 0 || write_all(fd, text, strlen(text))) && !folder->failed) {
		error_sys(&folder->err, "cannot write %s/%s", folder->path, name);
		folder->failed = true;
	}
}

static void relay(const struct folder *folder, const char *type, size_t file, const char *text)
{
	message_send(folder->relay_fd, json_pack("{s:s, s:I, s:o}", "type", type, "file",
						 (json_int_t)file, "text", json_text(text)));
}

void folder_append(struct folder *folder, enum log_file file, const char *text)
{
	if (folder->relay_fd >= 0)
		relay(folder, "append", file, text);
	else if (folder->dir < 0)
		text_addf(&folder->early[file], "%s", text);
	else
		append(folder, names[file], text);
}

void folder_append_console(struct folder *folder, size_t guest, const char *text)
{
	auto_free char *name = xasprintf("console-%zu.log", guest);

	if (folder->relay_fd >= 0)
		relay(folder, "console", guest, text);
	else
		append(folder, name, text);
}

int folder_check(const struct folder *folder, struct error *err)
{
	if (!folder->failed)
		return 0;
	*err = folder->err;
	return -1;
}

bool folder_replay(struct folder *folder, const json_t *message)
{
	const char *text = json_get_text(message, "text");
	uint64_t file = json_get_count(message, "file");

	if (message_is(message, "append") && file < LOG_FILES)
		folder_append(folder, file, text);
	else if (message_is(message, "console") && file <= UINT16_MAX)
		folder_append_console(folder, file, text);
	else
		return false;
	return true;
}
