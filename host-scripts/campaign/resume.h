/* SPDX-License-Identifier: MIT */
/* A folder of runs that the same command can go on with after an interruption. */
#ifndef CAMPAIGN_RESUME_H
#define CAMPAIGN_RESUME_H

#include "campaign/batch.h"

/* Whether resume_open() could take @root, before the time that it takes to learn what is wanted. */
int resume_check_root(const char *root, const char *mark, struct error *err);

/*
 * Creates the root of @batch, if need be. @mark is a file in it that says what it was started with,
 * which must be @wanted. Returns a descriptor that keeps other commands out, or -1.
 */
int resume_open(struct batch *batch, const char *mark, const char *wanted, struct error *err);

/* Fails if one of the inputs in @now has changed since @root was started with @before. */
int resume_check_inputs(const char *root, const char *before, const char *now, struct error *err);

/* Unless the run in @folder is @done, it is moved aside. @result, if given, gets a done one. */
int resume_find(const char *folder, struct result *result, bool *done, struct error *err);
/* Makes room to do the run in @folder again. */
int resume_move_aside(const char *folder, struct error *err);
/* Whether @folder is one that was moved aside. */
bool resume_has_repeated(const char *folder);

/* Whether a run that ended so counts as done. */
static inline bool kernel_had_its_say(enum status status)
{
	return status == STATUS_PASS || status == STATUS_FAIL || status == STATUS_INVALID;
}

#endif
