/* SPDX-License-Identifier: MIT */
/* What the commands run and stress share: one run or a batch of them, and what they print. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include "cli/arguments.h"

/* With @ktap it prints KTAP, and else a summary. Returns the exit code, or -1. */
int launch(const struct arguments *arguments, bool ktap, struct error *err);

/* Sees each run when all have ended. */
struct launch_watcher {
	void (*ran)(struct launch_watcher *watcher, const char *folder,
		    const struct result *result);
	char *root; /* becomes the folder of them all, if there is one; the caller frees it */
};

/* The same, with KTAP. */
int launch_watched(const struct arguments *arguments, struct launch_watcher *watcher,
		   struct error *err);

/* Prints a verdict other than pass on stderr, for whoever sends the results to a file. */
void announce_verdict(const struct result *result);
/* Says how to go on with the runs in @root, which have stopped early. */
void announce_resumable(const char *root);

#endif
