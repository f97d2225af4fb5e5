/* SPDX-License-Identifier: MIT */
#ifndef SUPPORT_SPLAT_H
#define SUPPORT_SPLAT_H

#include "common/util.h"

/* Whether @text, with no time in front, is the first line of a kernel's report of its own fault. */
bool is_splat(const char *text);

#endif
