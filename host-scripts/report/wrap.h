/* SPDX-License-Identifier: MIT */
/* Lines for a mail, of at most 72 columns. Those after the first are indented by two more. */
#ifndef REPORT_WRAP_H
#define REPORT_WRAP_H

#include "common/text.h"

#define MAIL_WIDTH 72 /* in bytes, which are never fewer than the characters */

void wrap_prose(struct text *out, const char *indent, const char *format, ...) PRINTF(3, 4);
/* A command goes on after a backslash, and still works when it is pasted. */
void wrap_command(struct text *out, const char *command);

#endif
