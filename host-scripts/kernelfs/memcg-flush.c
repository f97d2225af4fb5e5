// SPDX-License-Identifier: MIT
/*
 * The root cgroup counts the changes of all others, and to flush it flushes them too. So this makes
 * enough changes of its own, by mapping the same few pages again and again, and reads the root's.
 */
#include "kernelfs/memcg-flush.h"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "common/file.h"
#include "kernelfs/kernelfs.h"

#define PAGES 16
#define CHANGES_FOR_EACH_CPU 64

static void make_changes(void)
{
	auto_close int fd = memfd_create("kvmpress-flush", MFD_CLOEXEC);
	size_t size = (size_t)PAGES * getpagesize();

	if (fd < 0 || ftruncate(fd, (off_t)size))
		return;
	/* A CPU hands in only whole batches, so some of these are not counted. */
	for (int left = CHANGES_FOR_EACH_CPU * (get_nprocs() + 2); left > 0; left -= 2 * PAGES) {
		void *pages = mmap(NULL, size, PROT_READ, MAP_SHARED | MAP_POPULATE, fd, 0);

		if (pages != MAP_FAILED)
			munmap(pages, size);
	}
}

void memcg_flush(void)
{
	auto_free char *root = kernelfs_path("cgroup2");
	auto_free char *path = root ? xasprintf("%s/memory.stat", root) : NULL;

	if (!path)
		return;
	make_changes();
	free(file_read(AT_FDCWD, path));
}
