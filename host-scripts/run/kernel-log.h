/* SPDX-License-Identifier: MIT */
/* The host's kernel log during a run. It goes into kernel.log, and a splat fails the run. */
#ifndef RUN_KERNEL_LOG_H
#define RUN_KERNEL_LOG_H

#include "result/record.h"

struct kernel_log {
	int fd;			  /* from kmsg_open() */
	struct verdict *findings; /* where its splats are counted against */
	size_t splats, logged;
	bool overrun, in_splat;
};

/* Takes in what is new, without waiting. */
void kernel_log_read(struct kernel_log *log, struct record *record);

#endif
