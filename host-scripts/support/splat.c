// SPDX-License-Identifier: MIT
#include "support/splat.h"

#include <fnmatch.h>

static const char *const splats[] = {
	"WARNING: *",
	"BUG: *",
	"*BUG: soft lockup*",
	"*hard LOCKUP*",
	"kernel BUG at *",
	"Oops*",
	"Internal error: *",
	"Unable to handle kernel *",
	"general protection fault*",
	"Kernel panic*",
	"UBSAN: *",
	"INFO: task * blocked for more than *",
	"*INFO: * detected *stall*",
	"*INFO: * self-detected stall*",
	"INFO: trying to register non-static key*",
	"list_* corruption*",
	"*: Bad swap *entry *",
};

/* QEMU's firmware for POWER leaves the NVRAM blank. */
#define HARMLESS "WARNING: nvram corruption detected*"

bool is_splat(const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(splats); i++)
		if (!fnmatch(splats[i], text, 0))
			return fnmatch(HARMLESS, text, 0);
	return false;
}
