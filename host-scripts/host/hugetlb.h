/* SPDX-License-Identifier: MIT */
/* The host's pool of huge pages, for guest.backing = hugetlb. */
#ifndef HOST_HUGETLB_H
#define HOST_HUGETLB_H

#include "host/journal.h"

/* Raises the pool until it has @guests times @bytes free. @node is -1 on a host without NUMA. */
int hugetlb_reserve(struct journal *journal, int node, uint64_t guests, uint64_t bytes,
		    struct error *err);

#endif
