/* SPDX-License-Identifier: MIT */
/* Locked memory that takes up the part of a NUMA node that the guests are not to have. */
#ifndef HOST_BALLAST_H
#define HOST_BALLAST_H

#include "support/helper.h"

/* A child holds the memory, and dies with us. So there is nothing to journal. */
struct ballast {
	struct helper helper;
	unsigned int node;
	bool full;
	uint64_t locked, room; /* as last reported */
};

/* Starts to lock memory, until no more than @room of the node is left. */
int ballast_start(struct ballast *ballast, unsigned int node, bool numa, uint64_t room,
		  struct error *err);
/* Takes in the child's news without waiting. Fails if it could not go on, or has been killed. */
int ballast_check(struct ballast *ballast, struct error *err);
void ballast_stop(struct ballast *ballast);

#endif
