/* SPDX-License-Identifier: MIT */
/* A real file system for the phases that need one. */
#ifndef GUEST_IMAGE_SCRATCH_H
#define GUEST_IMAGE_SCRATCH_H

#include "common/error.h"

/* Formats the empty disk that the launcher made for this, and mounts it on @path. */
int scratch_mount(const char *path, struct error *err);

#endif
