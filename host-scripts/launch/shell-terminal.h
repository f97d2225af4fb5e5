/* SPDX-License-Identifier: MIT */
/* The user's end of kvmpress shell. shell.c is the other, and describes their messages. */
#ifndef LAUNCH_SHELL_TERMINAL_H
#define LAUNCH_SHELL_TERMINAL_H

#include <termios.h>

#include "machine/agent.h"
#include "result/record.h"

/* All zeroes but for the first three is one that has yet to hear from the shell. */
struct terminal {
	struct agent *lab;
	const char *job;
	struct record *record;

	bool raw;
	struct termios before;
	unsigned short rows, columns;
	bool input_wanted, input_ended;
	int lost[STDERR_FILENO + 1]; /* the errno after which a stream is dropped, or 0 */
	FILE *files;		     /* a tar file of what leaves the lab, or NULL */
};

/* Whether the shell gets a terminal, and not pipes. */
bool terminal_is_at_hand(void);

/* Sets @taken if @report is from the shell, and acts on it. */
int terminal_take(struct terminal *terminal, const json_t *report, bool *taken, struct error *err);
/* Passes on what has been typed, without waiting. */
void terminal_forward(struct terminal *terminal);
/* Puts the terminal back as it was, and unpacks the files. It may be called again. */
int terminal_close(struct terminal *terminal, struct error *err);

#endif
