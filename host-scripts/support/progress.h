/* SPDX-License-Identifier: MIT */
/* What the user sees on stderr: a bar on a terminal, and plain lines elsewhere. */
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include "common/json.h"

struct progress {
	int relay_fd; /* inside the lab, the launcher outside shows it all; else -1 */
	bool terminal, drawn;
	/* Gets each plain line, also on a terminal. May be NULL. */
	void (*log)(void *context, const char *line);
	void *context;
	uint64_t start, step_start, last_draw, last_line;
	char step[128], rate[64];
	double done, seconds_left; /* negative while unknown */
};

void progress_init(struct progress *progress, int relay_fd);
void progress_step(struct progress *progress, const char *format, ...) PRINTF(2, 3);
/* @done is a share of the step, which has been at it for @seconds. */
void progress_advance(struct progress *progress, double done, double seconds, const char *rate);
/* To be called often while waiting. It keeps the clock moving. */
void progress_tick(struct progress *progress);
/* A line that stays. */
void progress_note(struct progress *progress, const char *format, ...) PRINTF(2, 3);
/* Takes the bar off the terminal until the next tick. */
void progress_erase(struct progress *progress);
/* Ends the step, and leaves the terminal at the start of an empty line. */
void progress_end(struct progress *progress);

/* Shows what a launcher inside the lab relayed. Returns whether @message was of that kind. */
bool progress_replay(struct progress *progress, const json_t *message);

#endif
