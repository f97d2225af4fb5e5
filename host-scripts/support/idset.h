/* SPDX-License-Identifier: MIT */
/* A set of CPUs or of NUMA nodes, laid out as the kernel and libnuma expect. */
#ifndef SUPPORT_IDSET_H
#define SUPPORT_IDSET_H

#include <limits.h>

#include "common/error.h"

#define MAX_IDS 8192 /* the most CPUs that Linux can be built for */

/* All zeroes is an empty one. */
struct idset {
	unsigned long bits[MAX_IDS / LONG_BIT];
};

/* For libnuma. It points into @set. */
#define IDSET_BITMASK(set) (&(struct bitmask){ MAX_IDS, (unsigned long *)(set)->bits })

static inline bool idset_has(const struct idset *set, unsigned int id)
{
	return id < MAX_IDS && set->bits[id / LONG_BIT] >> id % LONG_BIT & 1;
}

static inline void idset_add(struct idset *set, unsigned int id)
{
	set->bits[id / LONG_BIT] |= 1UL << id % LONG_BIT;
}

static inline void idset_remove(struct idset *set, unsigned int id)
{
	set->bits[id / LONG_BIT] &= ~(1UL << id % LONG_BIT);
}

static inline bool idset_equal(const struct idset *a, const struct idset *b)
{
	return !memcmp(a, b, sizeof(*a));
}

/* The least id from @id up, or MAX_IDS. */
unsigned int idset_next(const struct idset *set, unsigned int id);
unsigned int idset_count(const struct idset *set);

#define for_each_id(id, set)                                        \
	for (unsigned int(id) = idset_next(set, 0); (id) < MAX_IDS; \
	     (id) = idset_next(set, (id) + 1))

/* The kernel's list format, as in "0-3,8". The parser also takes blanks between the parts. */
int idset_parse(struct idset *set, const char *list, struct error *err);
char *idset_format(const struct idset *set);

#endif
