/* SPDX-License-Identifier: MIT */
/* The verdict on a run, a check or a comparison, with its reasons. */
#ifndef RESULT_VERDICT_H
#define RESULT_VERDICT_H

#include "common/schema.h"

/* All zeroes is a pass. */
struct verdict {
	enum status status; /* the gravest so far */
	struct strv reasons;

	/* The rest is not stored. */
	enum status own;       /* the gravest that did not come from a part */
	size_t own_reason;     /* the index of its reason */
	size_t parts, skipped; /* that were folded in */
};

extern const struct choice verdict_names[];

/* The two fields of a schema for the member "verdict" of @type. */
#define VERDICT_FIELDS(type)                                                                   \
	{ "verdict", FIELD_CHOICE, offsetof(type, verdict.status), .choices = verdict_names }, \
		FIELD_NAMED("reasons", type, verdict.reasons, WRITTEN)

/* Adds a reason, and raises the verdict to @status if that is graver. */
void verdict_add(struct verdict *verdict, enum status status, const char *format, ...) PRINTF(3, 4);
void verdict_add_error(struct verdict *verdict, const struct error *err);

/*
 * The one rule by which verdicts add up. @whole becomes at least as grave as @part, and gets its
 * reasons, with @name in front unless that is NULL. A part that was skipped is only counted.
 */
void verdict_fold(struct verdict *whole, const char *name, const struct verdict *part);
/* After the last part: if all of them, each a @noun, were skipped, then so is @whole. */
void verdict_end_fold(struct verdict *whole, const char *noun);

bool status_is_graver(enum status status, enum status than);
/* @copy starts as all zeroes. */
void verdict_copy(struct verdict *copy, const struct verdict *verdict);

/* "pass", "fail", and so on. Bad input that shows only during a run counts as "error". */
const char *verdict_name(enum status status);

/* The reverse. It gives STATUS_PENDING for a word that is no verdict. */
enum status verdict_by_name(const char *name);
/* The first line of the first reason, or "". */
char *verdict_headline(const struct verdict *verdict);

void verdict_free(struct verdict *verdict);

#define auto_verdict __attribute__((cleanup(verdict_free)))

#endif
