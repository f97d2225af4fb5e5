/* SPDX-License-Identifier: MIT */
/* mremap() over several VMAs, which kernels before 6.17 refuse. */
#ifndef CHECK_EXACT_STEP_MREMAP_H
#define CHECK_EXACT_STEP_MREMAP_H

#include "common/util.h"

/* The VMAs end at multiples of @grain. Returns 0 or -1 with errno. */
int mremap_all(uint8_t *from, uint8_t *to, size_t size, size_t grain, int flags);

#endif
