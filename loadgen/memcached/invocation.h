/* SPDX-License-Identifier: MIT */
/* The state that lasts for all the runs of one kvmpress-load command. */
#ifndef LOAD_INVOCATION_H
#define LOAD_INVOCATION_H

#include "loadgen/memcached/measurement.h"

struct invocation {
	const struct load_options *options;
	const struct engine *engine;
	unsigned int seed;
	int report_fd; /* or -1 */
	int signal;    /* the one that interrupted a run, or 0 */
};

#endif
