// SPDX-License-Identifier: MIT
/* The table of backings. */
#include "scenario/backing.h"

#include "common/units.h"

const struct backing_kind backings[BACKINGS] = {
	[BACKING_ANON] = { "anon", "anonymous memory" },
	[BACKING_MEMFD] = { "memfd", "a memfd", STORE_SHMEM, true },
	[BACKING_FILE] = { "file", "a shared file", STORE_DISK, true },
	[BACKING_HUGETLB] = { "hugetlb", "shared hugetlb", STORE_HUGETLB, true },
	[BACKING_PRIVATE_FILE] = { "private-file", "a private file mapping", STORE_DISK },
	[BACKING_PRIVATE_HUGETLB] = { "private-hugetlb", "private hugetlb", STORE_HUGETLB },
	/* Processes share the page tables of such a VMA. */
	[BACKING_WIDE_HUGETLB] = { "wide-hugetlb", "hugetlb in a VMA of 1G", STORE_HUGETLB, true,
				   GIB },
	[BACKING_GUEST_MEMFD] = { "guest-memfd", "a guest_memfd", STORE_GUEST_MEMFD, true },
};

const char *const backing_names[] = { "anon", "memfd", "file", "hugetlb", NULL };

enum backing backing_by_name(const char *name)
{
	for (enum backing backing = 0; backing < BACKINGS; backing++)
		if (streq(backings[backing].name, name))
			return backing;
	return BACKING_ANON;
}
