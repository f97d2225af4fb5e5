// SPDX-License-Identifier: MIT
#include "result/output.h"

#include <dirent.h>
#include <sys/stat.h>

#include "common/file.h"
#include "common/message.h"

#define CHUNK 32768

static const char digits[] = "0123456789abcdef";

int output_create(const struct folder *folder, const char *name, struct error *err)
{
	int parent = folder->relay_fd >= 0 ? AT_FDCWD : folder->dir, dir = -1;

	if (!mkdirat(parent, name, 0777) || errno == EEXIST)
		dir = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	return dir < 0 ? error_sys(err, "cannot create the folder %s", name) : dir;
}

static bool ship_file(int relay_fd, const char *name, int dir, const char *file)
{
	auto_close int fd = openat(dir, file, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
	unsigned char bytes[CHUNK];
	char hex[2 * CHUNK];
	struct stat status;
	ssize_t got;

	if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode))
		return false;
	do {
		got = read(fd, bytes, sizeof(bytes));
		for (ssize_t i = 0; i < got; i++) {
			hex[2 * i] = digits[bytes[i] >> 4];
			hex[2 * i + 1] = digits[bytes[i] & 15];
		}
		message_send(relay_fd,
			     json_pack("{s:s, s:s, s:o, s:s#}", "type", "output", "folder", name,
				       "file", json_text(file), "hex", hex, 2 * (int)MAX(got, 0)));
	} while (got > 0);
	return !got && !unlinkat(dir, file, 0);
}

void output_ship(const struct folder *folder, const char *name, int dir, struct strv *left)
{
	DIR *files =
		folder->relay_fd >= 0 ? fdopendir(openat(dir, ".", O_RDONLY | O_CLOEXEC)) : NULL;

	if (!files)
		return;
	for (struct dirent *entry; (entry = readdir(files));)
		if (!streq(entry->d_name, ".") && !streq(entry->d_name, "..") &&
		    !ship_file(folder->relay_fd, name, dir, entry->d_name))
			strv_add(left, entry->d_name);
	closedir(files);
}

static int store(int dir, const char *file, const char *hex)
{
	auto_close int fd =
		openat(dir, file, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
	size_t count = strspn(hex, digits) / 2;
	auto_free char *bytes = xcalloc(count + 1, 1);

	for (size_t i = 0; i < 2 * count; i++)
		bytes[i / 2] = (char)(bytes[i / 2] << 4 | (strchrnul(digits, hex[i]) - digits));
	return fd < 0 ? -1 : write_all(fd, bytes, count);
}

/* The lab runs a kernel that is under suspicion, so its names must stay within the result. */
bool output_replay(struct folder *folder, const json_t *message)
{
	const char *name = json_get_text(message, "folder"), *file = json_get_text(message, "file");
	auto_close int dir = -1;

	if (!message_is(message, "output") || *name == '.' || strchr(name, '/') ||
	    strchr(file, '/'))
		return false;
	if (folder->failed)
		return true;
	dir = output_create(folder, name, &folder->err);
	folder->failed = dir < 0 || (store(dir, file, json_get_text(message, "hex")) &&
				     error_sys(&folder->err, "cannot write %s/%s/%s", folder->path,
					       name, file));
	return true;
}
