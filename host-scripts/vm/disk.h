/* SPDX-License-Identifier: MIT */
#ifndef VM_DISK_H
#define VM_DISK_H

#include "common/error.h"

/* Returns the descriptor of an empty disk, or -1. It has no name, so nothing can outlive us. */
int disk_create(uint64_t size, struct error *err);

#endif
