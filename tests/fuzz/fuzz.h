/* SPDX-License-Identifier: MIT */
/* What the libFuzzer targets share. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <stdint.h>

#include "common/util.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Up to its first NUL. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
	return xasprintf("%.*s", (int)size, size ? (const char *)data : "");
}

#endif
