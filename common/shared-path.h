/* SPDX-License-Identifier: MIT */
/*
 * Checks on the paths that root writes to.
 *
 * In a folder that everybody may write, such as /tmp, another user can plant a link, or a folder
 * that is swapped for one later. So root uses no path that leads through what others put there.
 */
#ifndef COMMON_SHARED_PATH_H
#define COMMON_SHARED_PATH_H

#include "common/error.h"

/*
 * Fails with STATUS_USAGE. The part of @path that is not there yet passes, so check it once made.
 */
int shared_path_check(const char *path, struct error *err);
/*
 * Creates or empties a file that the user named. Returns its descriptor, or -1 with STATUS_USAGE.
 */
int shared_path_create(const char *path, struct error *err);

#endif
