// SPDX-License-Identifier: MIT
/* Reads the entries of /proc/PID/pagemap and /proc/kpageflags, which are of 64 bits each. */
#include "kernelfs/pagemap.h"

#include <fcntl.h>

#include "common/file.h"
#include "common/units.h"

int pagemap_open(struct pagemap *map, pid_t pid, struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/pagemap", pid);

	map->entries = open(path, O_RDONLY | O_CLOEXEC);
	map->flags = open("/proc/kpageflags", O_RDONLY | O_CLOEXEC);
	if (map->entries >= 0 && map->flags >= 0)
		return 0;
	return error_sys_as(err, STATUS_SKIP,
			    "pagemap and kpageflags in /proc need CONFIG_PROC_PAGE_MONITOR");
}

void pagemap_close(struct pagemap *map)
{
	close_fd(&map->entries);
	close_fd(&map->flags);
}

static int read_entries(int fd, uint64_t first, size_t count, uint64_t *entries, struct error *err)
{
	ssize_t size = (ssize_t)(count * sizeof(*entries));

	errno = EIO;
	if (pread(fd, entries, size, (off_t)(first * sizeof(*entries))) != size)
		return error_sys(err, "cannot read the state of a page from /proc");
	return 0;
}

int pagemap_entries(const struct pagemap *map, uint64_t address, size_t count, uint64_t *entries,
		    struct error *err)
{
	if (read_entries(map->entries, address / getpagesize(), count, entries, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		if ((entries[i] & PAGEMAP_PRESENT) && !pagemap_frame(entries[i]))
			return error_set(
				err, STATUS_SKIP,
				"pagemap hides the frame numbers; that takes CAP_SYS_ADMIN");
	return 0;
}

int pagemap_frames(const struct pagemap *map, uint64_t address, size_t count, uint64_t *frames,
		   struct error *err)
{
	if (pagemap_entries(map, address, count, frames, err))
		return -1;
	for (size_t i = 0; i < count; i++)
		frames[i] = pagemap_frame(frames[i]);
	return 0;
}

int pagemap_flags(const struct pagemap *map, uint64_t frame, uint64_t *flags, struct error *err)
{
	return read_entries(map->flags, frame, 1, flags, err);
}

uint64_t huge_page_size(void)
{
	static uint64_t size;

	if (!size && !file_read_number(AT_FDCWD,
				       "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size", &size))
		size = 2 * MIB;
	return size;
}
