/* SPDX-License-Identifier: MIT */
/* Running other programs for their output. */
#ifndef SUPPORT_TOOL_H
#define SUPPORT_TOOL_H

#include "common/strv.h"
#include "support/progress.h"

/*
 * Returns what the program printed, trimmed, or NULL. If it fails, the end of its stderr is the
 * error; exit code 2 gives STATUS_USAGE. @progress may be NULL. Ctrl-C ends it and its children.
 */
char *tool_run(const struct strv *argv, struct progress *progress, struct error *err);

/* The same, with the descriptor @input as its stdin. */
char *tool_feed(const struct strv *argv, int input, struct progress *progress, struct error *err);

/*
 * Runs one of our scripts with @folder in the cache and then @args, which end with NULL. cache-lib
 * has their exit codes, and their way to show progress.
 */
char *tool_fill_cache(const char *script, const char *folder, const char *const *args,
		      struct progress *progress, struct error *err);

/* The first line that a quick program prints, or NULL if it fails. */
#define tool_ask(...) tool_first_line((const char *const[]){ __VA_ARGS__, NULL })
char *tool_first_line(const char *const *argv);

/* Returns the path of a program that we need, or fails with STATUS_SKIP and the way to get it. */
char *tool_require(const char *program, const char *package, struct error *err);

#endif
