/* SPDX-License-Identifier: MIT */
/* A copy of ourselves, for work that blocks in the kernel or that holds memory. It dies with us. */
#ifndef SUPPORT_HELPER_H
#define SUPPORT_HELPER_H

#include "common/error.h"

/* All zeroes is none. */
struct helper {
	pid_t pid;
	int pipe;
};

/* The child has no descriptor but @fd, to which it writes messages. It ends when this returns. */
typedef void helper_body(int fd, const void *context);

int helper_start(struct helper *helper, const char *name, helper_body *body, const void *context,
		 struct error *err);

enum helper_state {
	HELPER_QUIET,
	HELPER_HAS_MESSAGE,
	HELPER_ENDED
};

/* Does not wait. @size is that of each write, and at most PIPE_BUF. */
enum helper_state helper_read(const struct helper *helper, void *message, size_t size);
/* Returns false if SIGKILL has not ended it after @seconds. */
bool helper_stop(struct helper *helper, unsigned int seconds);

#endif
