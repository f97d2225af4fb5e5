/* SPDX-License-Identifier: MIT */
/* Locked memory that takes up the part of a NUMA node that the guests are not to have. */
#ifndef HOST_BALLAST_H
#define HOST_BALLAST_H

#include "support/helper.h"

/* A child holds the memory, and dies with us. So there is nothing to journal. */
struct ballast {
	struct helper helper;

	/* The caller sets these. */
	const char *cgroup; /* its path */
	unsigned int node;
	bool numa;
	uint64_t wanted; /* what is to be left available */

	/* As the child last reported them. */
	uint64_t locked, available;
	bool full;
	int errnum;
};

/* Starts to lock memory, until no more of the node is left than is wanted, and keeps it so. */
int ballast_start(struct ballast *ballast, struct error *err);
/* Reads the child's messages without waiting. Fails if it could not go on, or was killed. */
int ballast_check(struct ballast *ballast, struct error *err);
void ballast_stop(struct ballast *ballast);

#endif
