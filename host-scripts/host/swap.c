// SPDX-License-Identifier: MIT
/* Creates a swap file and turns it on, and the reverse. */
#include "host/swap.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/swap.h>

#include "common/file.h"
#include "common/shared-path.h"
#include "common/swap-header.h"
#include "common/units.h"
#include "kernelfs/facts.h"

/* Only a zram device of our own is to come before it. */
#define PRIORITY (SWAP_FLAG_PRIO_MASK - 1)
#define ELSEWHERE "name a folder on a local disk with enough space: --set host.swap=/FOLDER"

static bool is_active(const char *path)
{
	auto_free struct facts *now = xcalloc(1, sizeof(*now));

	facts_read_swaps(now);
	for (size_t i = 0; i < now->swap_count; i++)
		if (streq(now->swaps[i].path, path))
			return true;
	return false;
}

/* btrfs swaps only to a file without copy-on-write. The others refuse the flag, which is fine. */
static void forbid_copy_on_write(int fd)
{
	int flags = 0;

	if (!ioctl(fd, FS_IOC_GETFLAGS, &flags)) {
		flags |= FS_NOCOW_FL;
		ioctl(fd, FS_IOC_SETFLAGS, &flags);
	}
}

static int create(const char *path, uint64_t size, struct error *err)
{
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

	if (fd < 0)
		return error_sys(err, "cannot create %s", path);
	forbid_copy_on_write(fd);
	errno = posix_fallocate(fd, 0, (off_t)size);
	if (errno || swap_header_write(fd, size, getpagesize()) || fsync(fd))
		return error_sys(err, "cannot make %s of swap in %s", format_size(size).s, path);
	return 0;
}

int swap_file_add(struct journal *journal, const char *folder, const char *name, uint64_t size,
		  struct error *err)
{
	auto_free char *real = realpath(folder, NULL);
	auto_free char *path = NULL;

	if (shared_path_check(folder, err))
		return error_wrap(err, "host.swap");
	if (!real) {
		error_sys_as(err, STATUS_USAGE, "host.swap: %s", folder);
		return error_fix(err, ELSEWHERE);
	}
	path = xasprintf("%s/%s.swap", streq(real, "/") ? "" : real, name);
	/* Once it is in the journal it will be removed, so it must not be somebody else's. */
	if (!faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW))
		return error_set(err, STATUS_ERROR, "%s exists already", path);
	if (journal_add(journal, CHANGE_SWAP_FILE, path, NULL, err))
		return -1;
	if (create(path, size, err))
		return error_fix(err, ELSEWHERE);
	if (swapon(path, SWAP_FLAG_PREFER | PRIORITY << SWAP_FLAG_PRIO_SHIFT)) {
		error_sys_as(err, STATUS_SKIP, "the file system of %s cannot hold swap", real);
		return error_fix(err, ELSEWHERE);
	}
	if (!is_active(path))
		return error_set(err, STATUS_ERROR, "%s is not in /proc/swaps after swapon", path);
	return 0;
}

int swap_file_remove(const char *path, const char *unused, struct error *err)
{
	if (is_active(path) && swapoff(path))
		return error_sys(err, "cannot stop swapping to %s", path);
	return unlink(path) && errno != ENOENT ? error_sys(err, "cannot remove %s", path) : 0;
}
