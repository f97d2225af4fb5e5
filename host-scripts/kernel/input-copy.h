/* SPDX-License-Identifier: MIT */
/* Private copies of patches and fragments, so what is checked, hashed and built is the same. */
#ifndef KERNEL_INPUT_COPY_H
#define KERNEL_INPUT_COPY_H

#include "common/error.h"

struct input_kind {
	const char *flag;
	const char *stem; /* each copy is named STEM.NUMBER */
	size_t limit;	  /* in bytes */
};

/* What messages call @name. */
const char *input_title(const char *name);
/*
 * Reads a file, a pipe or "-" to its end. Returns the path of a copy that lasts as long as this
 * process, or NULL.
 */
char *input_copy(const char *name, const struct input_kind *kind, struct error *err);

#endif
