/* SPDX-License-Identifier: MIT */
/* A new folder, which a janitor removes once we and our children are gone, even by SIGKILL. */
#ifndef MICRO_SCRATCH_FOLDER_H
#define MICRO_SCRATCH_FOLDER_H

#include "common/error.h"

/* All zeroes is none. */
struct scratch {
	char *path;
	pid_t janitor;
	int lifeline;
};

/* @parent may be NULL, for $TMPDIR or /var/tmp. */
int scratch_create(struct scratch *scratch, const char *parent, struct error *err);
int scratch_remove(struct scratch *scratch, struct error *err);

#endif
