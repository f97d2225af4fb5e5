// SPDX-License-Identifier: MIT
/* The names of the backings. */
#include "scenario/backing.h"

#include "common/util.h"

const char *const backing_names[] = {
	[BACKING_ANON] = "anon",
	[BACKING_MEMFD] = "memfd",
	[BACKING_FILE] = "file",
	[BACKING_HUGETLB] = "hugetlb",
	NULL,
};

enum backing backing_by_name(const char *name)
{
	for (enum backing backing = 0; backing_names[backing]; backing++)
		if (streq(backing_names[backing], name))
			return backing;
	return BACKING_ANON;
}
