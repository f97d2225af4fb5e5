/* SPDX-License-Identifier: MIT */
#ifndef COMMON_SYSTEM_H
#define COMMON_SYSTEM_H

#include "common/json.h"

/* What a result records of a host and of a guest alike: the kernel, the system, and its size. */
json_t *system_describe(void);

#endif
