// SPDX-License-Identifier: MIT
/*
 * The root cgroup counts the changes of all others, and to flush it flushes them too. So this makes
 * enough changes of its own, by mapping the same few pages again and again, and reads the root's.
 */
#include "kernelfs/memcg-flush.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#include "common/file.h"
#include "kernelfs/kernelfs.h"

#define CHANGES_FOR_EACH_CPU 64

static size_t flush_size(void)
{
	return (size_t)FLUSH_PAGES * getpagesize();
}

/* MAP_POPULATE would do nothing in a process that locks its pages as they are faulted in. */
static void make_changes(int file)
{
	/* A CPU hands in only whole batches, so some of these are not counted. */
	for (int left = CHANGES_FOR_EACH_CPU * (get_nprocs() + 2); left > 0;
	     left -= 2 * FLUSH_PAGES) {
		void *pages = mmap(NULL, flush_size(), PROT_READ, MAP_SHARED, file, 0);

		if (pages == MAP_FAILED)
			return;
		for (size_t at = 0; at < flush_size(); at += getpagesize())
			(void)((volatile char *)pages)[at];
		munmap(pages, flush_size());
	}
}

static char *root_statistics;

static void find_root(void)
{
	auto_free char *root = kernelfs_path("cgroup2");

	root_statistics = root ? xasprintf("%s/memory.stat", root) : NULL;
}

void memcg_flush_if_changed(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_root);
	if (root_statistics)
		free(file_read(AT_FDCWD, root_statistics));
}

void memcg_flush_by(int file)
{
	make_changes(file);
	memcg_flush_if_changed();
}

void memcg_flush(void)
{
	auto_close int file = memfd_create("kvmpress-flush", MFD_CLOEXEC);

	if (file >= 0 && !ftruncate(file, (off_t)flush_size()))
		memcg_flush_by(file);
}
