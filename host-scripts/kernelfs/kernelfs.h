/* SPDX-License-Identifier: MIT */
/* Finding the kernel's own file systems. */
#ifndef KERNELFS_KERNELFS_H
#define KERNELFS_KERNELFS_H

#include <stdbool.h>

/* Where the first file system of @type is mounted, or NULL. @mounts is the text of /proc/mounts. */
char *mounts_find(const char *mounts, const char *type);
char *kernelfs_path(const char *type);
/*
 * Returns a descriptor of the root of "tracefs" or "debugfs", or -1 with errno. One that is not
 * mounted gets a mount that nobody else sees and that ends with the descriptor.
 */
int kernelfs_open(const char *type);

/* Undoes, in place, the kernel's \040 for a blank in a path and the like. */
char *unescape_path(char *path);

/* Whether a list such as that of cgroup.controllers has "memory". */
bool lists_memory_controller(const char *root, const char *file);

#endif
