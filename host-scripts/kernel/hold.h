/* SPDX-License-Identifier: MIT */
/* What this process keeps in the cache of builds until it ends. store-lib is the other side. */
#ifndef KERNEL_HOLD_H
#define KERNEL_HOLD_H

#include "common/error.h"

/* The name of that cache, for path_in_cache(). */
#define BUILD_CACHE "builds"

/*
 * This process's own folder in the cache, or NULL. It is locked until the process ends, and no
 * entry is removed while a locked folder has a file of its name.
 */
const char *hold_folder(struct error *err);
/* Holds the entry that @path lies in, if there is one. */
int hold_entry(const char *path, struct error *err);

#endif
