/* SPDX-License-Identifier: MIT */
/* Turns the bytes of a user's file into text. No parser needs to know how they were saved. */
#ifndef COMMON_USER_TEXT_H
#define COMMON_USER_TEXT_H

#include "common/text.h"

/* Drops the byte-order mark. Returns false if there is a NUL, as in UTF-16 or a binary file. */
bool user_text_decode(struct text *text);
/*
 * For a file that people type, and so paste into: makes no-break spaces blanks, and drops the marks
 * that joining files leaves inside. It is not for a patch or JSON, where each character counts.
 */
void user_text_tidy(struct text *text);

#endif
