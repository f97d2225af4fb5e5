/* SPDX-License-Identifier: MIT */
/* The user's files and folders that go into the lab's image. */
#ifndef IMAGE_COPY_IN_H
#define IMAGE_COPY_IN_H

#include "common/strv.h"

/*
 * Adds to @args what makes pack-image put each of @paths into @folder, under its own name. @memory
 * is lab.memory, or 0 if that is derived. Fails with STATUS_USAGE.
 */
int copy_in(struct strv *args, const struct strv *paths, const char *folder, uint64_t memory,
	    struct error *err);

#endif
