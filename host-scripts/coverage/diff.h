/* SPDX-License-Identifier: MIT */
/* Walks the lines of a unified diff that git wrote. */
#ifndef COVERAGE_DIFF_H
#define COVERAGE_DIFF_H

#include "common/util.h"

struct diff_walk {
	const char *rest;
	char *text;		   /* the line, without its newline */
	char sign;		   /* '+', '-' or ' ' in a hunk, and else 0 */
	char *old_file, *new_file; /* NULL for one that is not there */
	size_t old_line, new_line; /* of this line or, if that side lacks it, of the next */
	bool in_hunk;
};

/* Starts from { diff }. It frees all when it returns false. */
bool diff_next(struct diff_walk *walk);

#define for_each_diff_line(walk, diff) for (struct diff_walk walk = { diff }; diff_next(&(walk));)

#endif
