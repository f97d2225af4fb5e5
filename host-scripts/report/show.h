/* SPDX-License-Identifier: MIT */
/* What all reports share: the forms of figures, two captions, and lines with a prefix. */
#ifndef REPORT_SHOW_H
#define REPORT_SHOW_H

#include "analysis/finding.h"

#define COUNTED_CAPTION \
	"The figures are instructions, which the emulator counted. They cannot see caches, TLB misses or real contention."
#define EMULATED_CAPTION "Emulated times say nothing about hardware."

/* Adds each line of @text with @prefix in front. */
void show_indented(struct text *out, const char *prefix, const char *text);
/* Adds @prefix, the string and a newline for each of @lines. */
void show_lines(struct text *out, const char *prefix, const struct strv *lines);

#endif
