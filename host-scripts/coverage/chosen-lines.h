/* SPDX-License-Identifier: MIT */
/* Which lines a coverage is about. Both add them to @lines with only their numbers. */
#ifndef COVERAGE_CHOSEN_LINES_H
#define COVERAGE_CHOSEN_LINES_H

#include "coverage/sources.h"

/* Whether @name is the source of a program that only lives in the kernel's tree. */
bool is_program_code(const char *name);

/*
 * The lines of kernel code that @diff adds to the tree @base. Code that it only deletes counts as
 * the statement that is now in its place. Every such file is added, even without a line.
 */
int choose_changed_lines(struct coverage *lines, struct sources *sources, const char *base,
			 const char *diff, struct error *err);

/* The lines of the functions that the values of --coverage match. */
int choose_matching_lines(struct coverage *lines, struct sources *sources, const struct strv *given,
			  struct error *err);

#endif
