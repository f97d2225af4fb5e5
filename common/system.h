/* SPDX-License-Identifier: MIT */
/* A description of the running system, for results. */
#ifndef COMMON_SYSTEM_H
#define COMMON_SYSTEM_H

#include "common/json.h"

/* Returns what a result records of a host or a guest: its kernel, system and size. */
json_t *system_describe(void);

#endif
