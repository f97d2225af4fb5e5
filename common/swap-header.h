/* SPDX-License-Identifier: MIT */
/* Makes a swap area without mkswap. */
#ifndef COMMON_SWAP_HEADER_H
#define COMMON_SWAP_HEADER_H

#include "common/util.h"

/* Does what mkswap would to a new file of @size. Returns 0 or -1 with errno. */
int swap_header_write(int fd, uint64_t size, uint64_t page_size);

#endif
