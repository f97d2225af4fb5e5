/* SPDX-License-Identifier: MIT */
/* Where our own files are, in a build folder or once installed. All return new strings. */
#ifndef SUPPORT_PATHS_H
#define SUPPORT_PATHS_H

#include "common/error.h"

/* The path that @format gives, or NULL if there is no readable file there. */
char *path_if_there(const char *format, ...) PRINTF(1, 2);
/* A program, a script, or a file of our data, such as "scenarios". NULL on failure. */
char *path_of_own(const char *name, struct error *err);
/* The folder @name in the cache, which is created if need be. NULL on failure. */
char *path_in_cache(const char *name, struct error *err);

#endif
