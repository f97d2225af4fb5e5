/* SPDX-License-Identifier: MIT */
/* A vmlinux and its modules, as libdw holds them, and the lines of places in them. */
#ifndef KERNEL_DWARF_OBJECTS_H
#define KERNEL_DWARF_OBJECTS_H

#include <elfutils/libdwfl.h>

#include "common/strv.h"

struct objects {
	Dwfl *session;
	Dwfl_Module **modules; /* the vmlinux is the first */
	size_t count;
	char *source; /* the folder in which it was, with a slash at the end */
};

/* Free @objects after a failure too. */
int objects_open(struct objects *objects, char *const *paths, size_t count, struct error *err);
void objects_close(struct objects *objects);

/* Returns @path as it is called from the top of the source. */
char *objects_shorten(const struct objects *objects, const char *path);

/* Prints one line for each of @questions, which is "?" if there is no answer. */
void answer_lines(const struct objects *objects, char *const *questions);

#endif
