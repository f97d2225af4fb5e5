/* SPDX-License-Identifier: MIT */
/* What kvmpress series found, and how each step compares with the base. */
#ifndef RESULT_SERIES_RESULT_H
#define RESULT_SERIES_RESULT_H

#include "result/result.h"

/* The kernel after one patch, or the base. */
struct series_step {
	size_t number; /* 0 for the base */
	const char *title;
	char *kernel;	      /* its folder; NULL if it was not built */
	char *compile_error;  /* or else NULL */
	struct result result; /* of the checks, if it was built */
};

struct series_arch {
	const char *name;
	LIST_OF(struct series_step) steps; /* the base is the first, and the tip the last */
	text_map unprobed;		   /* why, for functions on which no probe was tried */
	struct strv unmet;		   /* options of --config that the tip's kernel lacks */
	char *cost;			   /* the folder of the comparison, or NULL */
};

struct series_result {
	const char *base;
	struct strv titles;    /* of the patches */
	struct strv functions; /* that they change, as FILE:FUNCTION */
	LIST_OF(struct series_arch) arches;
	char *command; /* that repeats it */
	char *root;    /* its folder, once the same command could go on in that */
};

/* The last step that was done. There must be one. */
static inline const struct series_step *series_tip(const struct series_arch *arch)
{
	return arch->steps.items[arch->steps.count - 1];
}

/* How a check fares at some step, beside the base. */
enum change_in_check {
	CHECK_AS_BEFORE, /* it passes or is skipped in both */
	CHECK_BROKEN,
	CHECK_FIXED,
	CHECK_FAILS_IN_BOTH,
	CHECK_FAILS_ALONE, /* the base has no verdict on it, as after a crash */
	CHECK_UNPROVED,	   /* it says nothing, where the base's may */
};

enum change_in_check series_compare_check(const struct series_arch *arch,
					  const struct check_result *check);
/* Returns the names of the checks that have changed so, which may be none. */
char *series_list_checks(const struct series_arch *arch, const struct series_step *step,
			 enum change_in_check change);
/* Whether it does not compile, or breaks a check. */
bool series_step_fails(const struct series_arch *arch, const struct series_step *step);

/* Whether its last step booted the very kernel that its base did. */
bool series_changes_nothing(const struct series_arch *arch);

#define NO_CODE "this kernel has no code for it"

enum reach {
	REACHED,
	NEVER_REACHED,
	NOT_PROBED,
};

/* In the tip's checks. For NOT_PROBED it gives @why. */
enum reach series_reach(const struct series_arch *arch, const char *function, const char **why);

/* For a step that broke off. */
void series_drop_last_step(struct series_arch *arch);
void series_result_free(struct series_result *result);

#endif
