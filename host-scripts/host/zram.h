/* SPDX-License-Identifier: MIT */
/* A zram device of our own, as swap. It is always a new device. */
#ifndef HOST_ZRAM_H
#define HOST_ZRAM_H

#include "common/error.h"

/* Returns the path of an empty device, which is to be journalled at once, or NULL. */
char *zram_create(struct error *err);
int zram_format(const char *device, uint64_t size, struct error *err);
/* It takes precedence over all other swap. Turning it off when it is off does no harm. */
int zram_swap_on(const char *device, struct error *err);
int zram_swap_off(const char *device, struct error *err);
int zram_remove(const char *device, const char *unused, struct error *err);

#endif
