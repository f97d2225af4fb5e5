/* SPDX-License-Identifier: MIT */
/* The result of kvmpress stress in the kernel's test format, check by check as they end. */
#ifndef REPORT_SUMMARY_KTAP_H
#define REPORT_SUMMARY_KTAP_H

#include "result/result.h"

/* How many checks have been written. It starts as all zeroes. */
struct ktap {
	size_t checks;
};

/* The lines for the checks that have ended since the last call, and whose verdict is final. */
char *ktap_next(struct ktap *ktap, const struct result *result);
/* After checks_close(): the other checks and a summary. @path is the result's folder, or NULL. */
char *ktap_end(struct ktap *ktap, const struct result *result, const char *path);

#endif
