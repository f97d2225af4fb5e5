/* SPDX-License-Identifier: MIT */
/* How much of a NUMA node programs can have. */
#ifndef HOST_ROOM_H
#define HOST_ROOM_H

#include "common/util.h"

/* In bytes: all that is free or can be evicted, less what kswapd keeps free. */
uint64_t node_room(unsigned int node);
/* The same in pages, from the text of /proc/zoneinfo. */
uint64_t zoneinfo_room(const char *text, unsigned int node);

#endif
