/* SPDX-License-Identifier: MIT */
/* A splat is a kernel's report of a fault of its own, such as a WARN, an oops or a bad page. */
#ifndef KERNELFS_SPLAT_H
#define KERNELFS_SPLAT_H

#include <stdbool.h>

/* Whether @text, with no time in front, is the first line of one. */
bool is_splat(const char *text);

#endif
