/* SPDX-License-Identifier: MIT */
/* What gcov's branches say about the statement that the line @number is part of. */
#ifndef COVERAGE_CONDITIONS_H
#define COVERAGE_CONDITIONS_H

#include "coverage/sources.h"

/* How many tests @text itself has, apart from those in the macros that it uses. */
size_t count_tests(const char *text);

/* Whether its statement or macro may run without the first @word in that line. */
bool word_is_behind_test(const struct outline *outline, size_t number, const char *word);

/* All its branches as far as they fit, and the last in any case. */
struct ways statement_branches(const struct source_file *file, size_t number);
/* Only those of the tests that its author wrote. */
struct ways statement_ways(const struct source_file *file, size_t number);
bool statement_ran_whole(const struct source_file *file, size_t number);

/*
 * For a line of a statement that ran. @counted is what gcov says of that line, which may be wrong
 * where there is a &&, || or ?: a line is often charged with a test of its neighbour's.
 */
enum line_state state_of_part(const struct source_file *file, size_t number,
			      enum line_state counted);

#endif
