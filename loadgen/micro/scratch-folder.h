/* SPDX-License-Identifier: MIT */
/* A temporary folder. A process removes it once we and our children exit, even on SIGKILL. */
#ifndef MICRO_SCRATCH_FOLDER_H
#define MICRO_SCRATCH_FOLDER_H

#include "common/error.h"

/* All zeroes means that there is no folder. */
struct scratch {
	char *path;
	pid_t cleaner;
	int alive_fd;
};

/* @parent may be NULL, for $TMPDIR or /var/tmp. */
int scratch_create(struct scratch *scratch, const char *parent, struct error *err);
int scratch_remove(struct scratch *scratch, struct error *err);

#endif
