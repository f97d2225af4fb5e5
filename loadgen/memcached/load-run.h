/* SPDX-License-Identifier: MIT */
/* One run of the load, from connecting to the last reply. */
#ifndef LOAD_RUN_H
#define LOAD_RUN_H

#include "loadgen/memcached/invocation.h"

/*
 * Does run @number, counted from 1. If it fails or is interrupted, @measurement holds what was
 * measured and is marked partial; its duration is 0 if no request was sent.
 */
int load_run(struct invocation *invocation, uint64_t number, struct measurement *measurement,
	     struct error *err);

#endif
