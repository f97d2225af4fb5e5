/* SPDX-License-Identifier: MIT */
/* The summary of wrong and suspicious replies at the end of a run. */
#ifndef LOAD_PROBLEMS_H
#define LOAD_PROBLEMS_H

#include "loadgen/memcached/invocation.h"

/* Prints what is wrong with the replies, or odd about them. Returns whether any was wrong. */
bool problems_print(const struct invocation *invocation, const struct totals *totals);

#endif
