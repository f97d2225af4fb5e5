/* SPDX-License-Identifier: MIT */
/* The kinds of host memory that can stand behind a guest's. */
#ifndef SCENARIO_BACKING_H
#define SCENARIO_BACKING_H

#include "common/util.h"

enum backing {
	BACKING_ANON,
	BACKING_MEMFD,
	BACKING_FILE,
	BACKING_HUGETLB,
	/* Only the exact checks have the rest. */
	BACKING_PRIVATE_FILE,
	BACKING_PRIVATE_HUGETLB,
	BACKING_WIDE_HUGETLB,
	BACKING_GUEST_MEMFD,
	BACKINGS,
};

/* The kind of file that is mapped. */
enum store {
	STORE_NONE,
	STORE_SHMEM,
	STORE_DISK,
	STORE_HUGETLB,
	STORE_GUEST_MEMFD,
};

struct backing_kind {
	const char *name;
	const char *words; /* for messages */
	enum store store;
	bool shared;
	/* Unless it is 0, the VMA is aligned to this size and covers it, so it must be alone. */
	uint64_t vma_size;
};

extern const struct backing_kind backings[BACKINGS];

/* Those that guest.backing takes. They end with NULL. */
extern const char *const backing_names[];
enum backing backing_by_name(const char *name);

#endif
