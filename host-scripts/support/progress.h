/* SPDX-License-Identifier: MIT */
/* What the user sees on stderr: a bar on a terminal, and plain lines elsewhere. */
#ifndef SUPPORT_PROGRESS_H
#define SUPPORT_PROGRESS_H

#include "common/util.h"

struct progress_update {
	enum {
		PROGRESS_TICK,
		PROGRESS_STEP,
		PROGRESS_ADVANCE,
		PROGRESS_NOTE
	} kind;
	const char *text;
	double done, seconds;
};

struct progress {
	/* Gets every update. It is progress_show(), unless the updates go elsewhere. */
	void (*show)(struct progress *progress, struct progress_update update);
	bool terminal, drawn;
	/* Gets each plain line, also on a terminal. May be NULL. */
	void (*log)(void *context, const char *line);
	void *context;
	uint64_t start, step_start, last_draw, last_line;
	char step[128], rate[64];
	double done, seconds_left; /* negative while unknown */
};

void progress_init(struct progress *progress);
void progress_show(struct progress *progress, struct progress_update update);
void progress_step(struct progress *progress, const char *format, ...) PRINTF(2, 3);
/* @done is a share of the step, which has been at it for @seconds; negative if unknown. */
void progress_advance(struct progress *progress, double done, double seconds, const char *rate);
/* To be called often while waiting. It keeps the clock moving. */
void progress_tick(struct progress *progress);
/* A line that stays. */
void progress_note(struct progress *progress, const char *format, ...) PRINTF(2, 3);
/* Takes the bar off the terminal until the next tick. */
void progress_erase(struct progress *progress);
/* Ends the step, and leaves the terminal at the start of an empty line. */
void progress_end(struct progress *progress);

#endif
