/* SPDX-License-Identifier: MIT */
/* An error with its exit code, its context and a suggested fix. */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include <errno.h>

#include "common/status.h"
#include "common/util.h"

/* Starts the reason for a skip that no option or setting can mend. */
#define NOT_APPLICABLE "it does not apply: "

/* Travels up to main(), gathering context. A function that fills one in returns -1. */
struct error {
	enum status status;
	char text[1024];
	char fix[512];
};

void error_record(struct error *err, enum status status, int errnum, const char *format, ...)
	PRINTF(4, 5);
void error_record_context(struct error *err, const char *format, ...) PRINTF(2, 3);
void error_record_fix(struct error *err, const char *format, ...) PRINTF(2, 3);
void error_print(const struct error *err);

/* A macro, so that compilers and analysers see the -1 behind the variadic call. */
#define FAILING(call) \
	({            \
		call; \
		-1;   \
	})

#define error_set(err, status, ...) FAILING(error_record(err, status, 0, __VA_ARGS__))
#define error_usage(err, ...) error_set(err, STATUS_USAGE, __VA_ARGS__)
/* Appends the meaning of errno. */
#define error_sys_as(err, status, ...) FAILING(error_record(err, status, errno, __VA_ARGS__))
#define error_sys(err, ...) error_sys_as(err, STATUS_ERROR, __VA_ARGS__)
/* Puts "CONTEXT: " in front. */
#define error_wrap(err, ...) FAILING(error_record_context(err, __VA_ARGS__))
/* Says what the user can do about it. */
#define error_fix(err, ...) FAILING(error_record_fix(err, __VA_ARGS__))

#endif
