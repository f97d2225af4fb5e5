// SPDX-License-Identifier: MIT
/* Finds or mounts the kernel's own file systems. */
#include "kernelfs/kernelfs.h"

#include <linux/mount.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "common/strv.h"

char *unescape_path(char *path)
{
	char *out = path;

	for (const char *at = path; *at; at++) {
		if (at[0] == '\\' && strspn(at + 1, "01234567") >= 3) {
			*out++ = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
			at += 3;
		} else {
			*out++ = *at;
		}
	}
	*out = '\0';
	return path;
}

/*	cgroup2 /sys/fs/cgroup cgroup2 rw,nosuid 0 0 */
char *mounts_find(const char *mounts, const char *type)
{
	for_each_line(line, mounts) {
		auto_free char *copy = xasprintf("%.*s", (int)strcspn(line, "\n"), line);
		char *rest = copy, *fields[3];

		for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
			fields[i] = strsep(&rest, " ");
		if (fields[2] && streq(fields[2], type))
			return unescape_path(xstrdup(fields[1]));
	}
	return NULL;
}

char *kernelfs_path(const char *type)
{
	auto_free char *mounts = file_read(AT_FDCWD, "/proc/mounts");

	return mounts_find(mounts ?: "", type);
}

/* glibc has wrappers for these calls only from 2.36. */
int kernelfs_open(const char *type)
{
	auto_free char *path = kernelfs_path(type);
	auto_close int context = -1;

	if (path)
		return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	context = (int)syscall(SYS_fsopen, type, FSOPEN_CLOEXEC);
	if (context < 0 || syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		return -1;
	return (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
}

bool lists_memory_controller(const char *root, const char *file)
{
	auto_free char *path = xasprintf("%s/%s", root, file);
	auto_free char *text = file_read(AT_FDCWD, path);
	auto_strv struct strv names = {};

	strv_split_list(&names, text ?: "");
	return strv_contains(&names, "memory");
}
