/* SPDX-License-Identifier: MIT */
/* Telling a kernel image by its content, so that a wrong file is refused before anything boots. */
#ifndef PLAN_KERNEL_FORMAT_H
#define PLAN_KERNEL_FORMAT_H

#include "common/error.h"

#define RELEASE_SIZE 65

/* Fails with STATUS_USAGE. Gives the release, or "" if the image hides it. */
typedef int kernel_inspector(const unsigned char *image, size_t size, char release[RELEASE_SIZE],
			     struct error *err);

kernel_inspector inspect_x86_64_kernel, inspect_aarch64_kernel, inspect_ppc64le_kernel;

#endif
