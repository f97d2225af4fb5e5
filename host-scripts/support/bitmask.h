/* SPDX-License-Identifier: MIT */
#ifndef SUPPORT_BITMASK_H
#define SUPPORT_BITMASK_H

#include <numa.h>

/* In the kernel's list format, as in "0-3,8". libnuma can only parse it. */
char *bitmask_to_list(const struct bitmask *mask);

#endif
