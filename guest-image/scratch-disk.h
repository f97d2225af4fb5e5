/* SPDX-License-Identifier: MIT */
/* A real file system for the phases that need one. */
#ifndef GUEST_SCRATCH_DISK_H
#define GUEST_SCRATCH_DISK_H

#include "common/error.h"

/* Formats the empty disk that the launcher made for this, and mounts it on @path. */
int scratch_mount(const char *path, struct error *err);

#endif
