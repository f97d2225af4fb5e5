/* SPDX-License-Identifier: MIT */
/* A fixture that runs a test in an empty folder of its own. */
#ifndef TESTS_TEMP_FOLDER_H
#define TESTS_TEMP_FOLDER_H

#include "common/file.h"
#include "tests/unit/unit.h"

static inline int enter_temp_folder(void **state)
{
	char *path = xasprintf("%s/kvmpress-unit-XXXXXX", getenv("TMPDIR") ?: "/tmp");

	*state = path;
	return mkdtemp(path) ? chdir(path) : -1;
}

static inline int leave_temp_folder(void **state)
{
	auto_free char *path = *state;

	return chdir("/") ?: remove_tree(path);
}

#endif
