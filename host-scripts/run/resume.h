/* SPDX-License-Identifier: MIT */
/* A folder of runs that the same command can go on with after an interruption. */
#ifndef RUN_RESUME_H
#define RUN_RESUME_H

#include "run/batch.h"

/*
 * @mark is a file in @root that says what it was started with, which must be @wanted. Returns a
 * descriptor that keeps other commands out, or -1.
 */
int resume_open(const char *root, const char *mark, const char *wanted, struct error *err);

/* Unless the run in @folder is @done, it is moved aside. @result, if given, gets a done one. */
int resume_find(const char *folder, struct result *result, bool *done, struct error *err);

/* Whether a run that ended so counts as done. */
static inline bool kernel_had_its_say(enum status status)
{
	return status == STATUS_PASS || status == STATUS_FAIL || status == STATUS_INVALID;
}

#endif
