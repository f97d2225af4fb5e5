/* SPDX-License-Identifier: MIT */
/*
 * All that a command judged, as a tree of verdicts. The exit code, the headline, KTAP, JUnit and
 * Markdown are views of it, so they cannot disagree.
 */
#ifndef RESULT_OUTCOME_H
#define RESULT_OUTCOME_H

#include "result/verdict.h"

enum part_kind {
	PART_COMMAND,
	PART_ARCH,	 /* of a series */
	PART_STEP,	 /* the checks after one patch */
	PART_CELL,	 /* of a matrix */
	PART_VARIANT,	 /* of a scenario */
	PART_COMPARISON, /* of a series' cost or reclaim */
	PART_SIDE,	 /* the runs with one label */
	PART_RUN,
	PART_CHECK,
	PART_EARLIER_CHECK, /* before a series' last patch; the headline does not count it again */
	PART_METRIC,
	PART_KINDS
};

/* It owns its strings. */
struct outcome {
	char *name;    /* among its siblings; for a command, what it was run on, or "" */
	char *subject; /* what was run, such as the scenario; may be NULL */
	char *details; /* may be NULL */
	char *remark;  /* that follows the verdict in the headline; may be NULL */
	enum part_kind kind;
	struct verdict verdict;
	struct number seconds;
	bool left_out;		/* of the figures, whatever its verdict */
	size_t pieces_left_out; /* of a check, which went on without them */
	bool speaks_for_parts;	/* its reasons need not repeat theirs */
	bool names_itself;	/* its reasons need no name in front */
	LIST_OF(struct outcome) parts;
};

/* The new part passes so far. */
struct outcome *outcome_add(struct outcome *whole, enum part_kind kind, const char *name);

/* Folds every part into its parent, from the leaves up. A second call changes nothing. */
void outcome_fold(struct outcome *outcome);

/* "pass", or "pass, with 2 of 10 checks skipped and 1 part of a check left out". */
char *outcome_headline(const struct outcome *outcome);

/* Whether reports list it as a single test, and whether as a group of tests. */
bool outcome_is_case(const struct outcome *outcome);
bool outcome_is_suite(const struct outcome *outcome);

void outcome_free(struct outcome *outcome);

#define auto_outcome __attribute__((cleanup(outcome_free)))

#endif
