// SPDX-License-Identifier: MIT
/* Creates a zram device and swaps to it, and the reverse. */
#include "host/zram.h"

#include <inttypes.h>
#include <sys/swap.h>

#include "common/file.h"
#include "common/swap-header.h"

#define CONTROL "/sys/class/zram-control/"
#define DEVICE "/dev/zram"

char *zram_create(struct error *err)
{
	uint64_t number;

	if (file_read_number(AT_FDCWD, CONTROL "hot_add", &number))
		return xasprintf(DEVICE "%" PRIu64, number);
	error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_ZRAM, or its module is not loaded");
	return NULL;
}

int zram_format(const char *device, uint64_t size, struct error *err)
{
	auto_free char *path = xasprintf("/sys/block/%s/disksize", basename(device));
	auto_free char *bytes = xasprintf("%" PRIu64, size);
	auto_close int fd = -1;

	if (file_write(AT_FDCWD, path, bytes, err))
		return -1;
	fd = open(device, O_WRONLY | O_EXCL | O_CLOEXEC);
	if (fd < 0 || swap_header_write(fd, size, getpagesize()) || fsync(fd))
		return error_sys_as(err, STATUS_SKIP, "cannot make swap in %s", device);
	return 0;
}

int zram_swap_on(const char *device, struct error *err)
{
	if (swapon(device, SWAP_FLAG_PREFER | SWAP_FLAG_PRIO_MASK << SWAP_FLAG_PRIO_SHIFT))
		return error_sys(err, "cannot swap to %s", device);
	return 0;
}

int zram_swap_off(const char *device, struct error *err)
{
	if (swapoff(device) && errno != EINVAL && errno != ENOENT)
		return error_sys(err, "cannot stop swapping to %s", device);
	return 0;
}

int zram_remove(const char *device, const char *unused, struct error *err)
{
	if (access(device, F_OK))
		return 0;
	return zram_swap_off(device, err) ?:
		       file_write(AT_FDCWD, CONTROL "hot_remove", skip_prefix(device, DEVICE) ?: "",
				  err);
}
