/* SPDX-License-Identifier: MIT */
/* The set-up that a series' verdict holds for. */
#ifndef REPORT_TESTED_H
#define REPORT_TESTED_H

#include "result/series-result.h"

/* The CPU, the MMU modes, the memory and the debug options of the tip. NULL if it never booted. */
char *describe_tested(const struct series_arch *done);

#endif
