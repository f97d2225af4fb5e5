/* SPDX-License-Identifier: MIT */
/* The program of probe.command, which runs on the host beside one phase. */
#ifndef RUN_COMPANION_H
#define RUN_COMPANION_H

#include "run/state.h"

struct companion {
	pid_t pid; /* 0 if there is none */
	int dir;
	char *folder;
};

/* Call companion_stop() afterwards, whether this fails or not. */
int companion_start(struct companion *companion, struct run *run, const char *phase,
		    struct error *err);
/* Ends it as Ctrl-C would, and keeps its files. What goes wrong becomes a warning. */
void companion_stop(struct companion *companion, struct run *run);

#endif
