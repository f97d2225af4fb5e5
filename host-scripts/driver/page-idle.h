/* SPDX-License-Identifier: MIT */
/* Idle page tracking, which has a bit for each page frame. */
#ifndef DRIVER_PAGE_IDLE_H
#define DRIVER_PAGE_IDLE_H

#include "driver/driver.h"
#include "kernelfs/pagemap.h"

#define PAGE_IDLE_BITMAP "/sys/kernel/mm/page_idle/bitmap"

/* @bitmap is from page_idle_driver.open(). Frames of 0 are left out. Returns 0 or -1 with errno. */
int page_idle_mark(int bitmap, const uint64_t *frames, size_t count);
/* Whether nothing has touched it since. */
int page_idle_test(int bitmap, const struct pagemap *map, uint64_t frame, bool *idle,
		   struct error *err);

#endif
