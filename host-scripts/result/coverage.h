/* SPDX-License-Identifier: MIT */
/* Which of some lines of the kernel's source ran. */
#ifndef RESULT_COVERAGE_H
#define RESULT_COVERAGE_H

#include "common/list.h"

/* When two are merged, the later wins. */
enum line_state {
	LINE_NOT_CODE,
	LINE_ABSENT, /* it is code, but this kernel has none for it */
	LINE_NEVER_RAN,
	LINE_UNKNOWN,
	LINE_RAN,
	LINE_STATES
};

#define MOST_WAYS 32

/* How often a condition went each way. */
struct ways {
	size_t count;
	uint64_t taken[MOST_WAYS];
};

struct covered_line {
	size_t number;
	enum line_state state;
	uint64_t runs;
	struct ways ways;
	char *function; /* or macro; may be NULL */
	char *advice;	/* what would run it, or why that is unknown; may be NULL */
	char *uses;	/* for the first of a macro's lines, how its uses fared; else NULL */
};

struct covered_file {
	char *name;
	LIST_OF(struct covered_line) lines; /* in their order */
};

struct coverage {
	LIST_OF(struct covered_file) files;
	char *missing; /* why some or all of the counts are lost, or NULL */
};

struct line_tally {
	size_t in_state[LINE_STATES];
	size_t all, never_ran, one_way; /* of those that are code; the absent never ran either */
};

void ways_merge(struct ways *ways, const struct ways *more);
/* Whether the line ran, and has a condition with a way that it never took. */
bool line_went_one_way(const struct covered_line *line);

/* NULL if it has no such line that is code. */
const struct covered_line *coverage_find(const struct coverage *coverage, const char *file,
					 size_t number);
/* Adds the lines of @more. Those that both have must be in the same places. */
void coverage_merge(struct coverage *coverage, const struct coverage *more);

void tally_add(struct line_tally *tally, const struct covered_line *line);
struct line_tally coverage_tally(const struct coverage *coverage);
void coverage_free(struct coverage *coverage);

#define auto_coverage __attribute__((cleanup(coverage_free)))

#endif
