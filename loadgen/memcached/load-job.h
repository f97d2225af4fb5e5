/* SPDX-License-Identifier: MIT */
/* The state that lasts for all the runs of one kvmpress-load command. */
#ifndef LOAD_JOB_H
#define LOAD_JOB_H

#include "loadgen/memcached/measurement.h"

struct job {
	const struct load_options *options;
	const struct engine *engine;
	unsigned int seed;
	int report_fd; /* or -1 */
	int signal;    /* the one that interrupted a run, or 0 */
};

#endif
