// SPDX-License-Identifier: MIT
/* Adds huge pages of the default size to a node's pool. */
#include "host/hugetlb.h"

#include <fcntl.h>
#include <inttypes.h>

#include "common/file.h"
#include "common/units.h"
#include "host/settings.h"

static int grow_pool(struct journal *journal, const char *folder, uint64_t wanted,
		     struct error *err)
{
	auto_free char *total_file = xasprintf("%s/nr_hugepages", folder), *value = NULL;
	auto_free char *free_file = xasprintf("%s/free_hugepages", folder);
	uint64_t total, unused;

	if (!file_read_number(AT_FDCWD, total_file, &total) ||
	    !file_read_number(AT_FDCWD, free_file, &unused))
		return error_sys_as(err, STATUS_SKIP, "cannot read %s", folder);
	value = xasprintf("%" PRIu64, total + wanted - MIN(wanted, unused));
	if (setting_change(journal, total_file, value, err))
		return -1;
	if (file_read_number(AT_FDCWD, free_file, &unused) && unused >= wanted)
		return 0;
	error_set(err, STATUS_SKIP,
		  "the host finds %" PRIu64 " huge pages, and the guests need %" PRIu64, unused,
		  wanted);
	return error_fix(err, "lower guest.memory, or reserve them at boot with hugepages=");
}

int hugetlb_reserve(struct journal *journal, int node, uint64_t guests, uint64_t bytes,
		    struct error *err)
{
	auto_free char *meminfo = file_read(AT_FDCWD, "/proc/meminfo"), *folder = NULL;
	uint64_t kib = 0;

	if (!keyed_number(meminfo ?: "", "Hugepagesize", &kib) || !kib)
		return error_set(
			err, STATUS_SKIP,
			"this host has no hugetlb: it needs CONFIG_HUGETLBFS, and an MMU with huge pages");
	if (bytes % (kib * KIB))
		return error_set(err, STATUS_SKIP,
				 "guest.memory is no multiple of this host's huge pages of %s",
				 format_size(kib * KIB).s);
	if (node < 0)
		folder = xasprintf("/sys/kernel/mm/hugepages/hugepages-%" PRIu64 "kB", kib);
	else
		folder = xasprintf("/sys/devices/system/node/node%d/hugepages/hugepages-%" PRIu64
				   "kB",
				   node, kib);
	return grow_pool(journal, folder, guests * bytes / (kib * KIB), err);
}
