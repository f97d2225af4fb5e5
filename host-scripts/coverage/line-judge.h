/* SPDX-License-Identifier: MIT */
/* From gcov's counts to the state of a line as its author sees it. */
#ifndef COVERAGE_LINE_JUDGE_H
#define COVERAGE_LINE_JUDGE_H

#include "coverage/users.h"

/* Both fill in @line, whose number is set, for an opened file that the kernel was built from. */
void judge_line(struct covered_line *line, const struct source_file *file);
void judge_macro_line(struct covered_line *line, const struct source_file *file,
		      const struct users *users);

/* "ran at 2 of 3 uses; not at mm/age.c:7". NULL if this kernel has no use of it. */
char *describe_uses(const struct users *users);

/* Whether an #if leaves the line out. Only a watched file with counters can tell. */
bool line_is_left_out(const struct source_file *file, size_t number);

#endif
