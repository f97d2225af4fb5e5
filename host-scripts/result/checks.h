/* SPDX-License-Identifier: MIT */
/* The checks in the result of kvmpress stress. */
#ifndef RESULT_CHECKS_H
#define RESULT_CHECKS_H

#include "result/outcome.h"
#include "result/result.h"

#define LOG_CHECK "kernel-log-clean"
#define SEQUENCES_CHECK "sequences"
/* It runs nothing, and follows the others if the key of this name is set. */
#define REQUIRE_CHECK "probe.require"

#define SPLAT_NOTE "the host's kernel logged a splat during this check"
/* Starts the note on a part that the host cannot do. */
#define LEFT_OUT_NOTE "left out, "
/* A check that has a list of steps leaves it in a file of its name with this. */
#define STEPS_SUFFIX ".steps"
#define NOT_REACHED "the run ended before it"

static inline bool check_has_ended(const struct check_result *check)
{
	return check->verdict.status != STATUS_PENDING;
}

/* Lists one that has yet to run. */
void checks_add(struct result *result, const char *name);

/* How many there are to run. Until checks_close(), the last of them may still get worse. */
size_t checks_to_run(const struct result *result);

/* Ends @check with the verdict of @findings, and folds that into the run's. */
void check_end(struct result *result, struct check_result *check, const struct verdict *findings);

/* Turns a pass in @findings into a skip, if @check has no figure to show for it. */
void check_require_figures(const struct check_result *check, struct verdict *findings);

/*
 * For when the run is over. Afterwards every check has ended, and the worst is as grave as the run.
 * If the run broke off, the cause goes to the check that was under way, and the rest are skipped.
 * What went wrong after the last check goes to that one. It may be called again.
 */
void checks_close(struct result *result);

enum refused_skips {
	REFUSE_NONE,
	REFUSE_MENDABLE, /* all whose reason lacks NOT_APPLICABLE */
	REFUSE_ALL,
};

/* Makes each such skip so far invalid, also that of the whole run. */
void checks_refuse_skips(struct result *result, enum refused_skips which);

/* Whether the run broke off before it, so that its skip says nothing about the kernel. */
bool check_was_not_reached(const struct check_result *check);

/* Their names with commas between, or NULL if there is none. */
char *checks_list_skipped(const struct result *result);

/* A check that is skipped as a whole has none. */
size_t check_parts_left_out(const struct check_result *check);

/* Adds @check to @whole, with its notes, evidence and reasons as the details. */
struct outcome *check_outcome(struct outcome *whole, const struct check_result *check);

/* Gives @outcome the verdict of @result, and its checks as parts. */
void result_outcome(struct outcome *outcome, const struct result *result);

#endif
