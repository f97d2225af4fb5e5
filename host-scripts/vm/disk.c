// SPDX-License-Identifier: MIT
#include "vm/disk.h"

#include <fcntl.h>

#include "support/paths.h"

/* Sparse, and in the cache because /tmp may be RAM. */
int disk_create(uint64_t size, struct error *err)
{
	auto_free char *folder = path_in_cache("images", err);
	auto_free char *path = folder ? xasprintf("%s/disk-XXXXXX", folder) : NULL;
	int fd = path ? mkostemp(path, O_CLOEXEC) : -1;

	if (!path)
		return -1;
	if (fd >= 0 && !unlink(path) && !ftruncate(fd, (off_t)size))
		return fd;
	error_sys(err, "cannot make a disk in %s", folder);
	close_fd(&fd);
	return -1;
}
