/* SPDX-License-Identifier: MIT */
/* What kvmpress series found, and its verdict on the patches. */
#ifndef RESULT_PATCH_RESULT_H
#define RESULT_PATCH_RESULT_H

#include "result/result.h"

/* The kernel after one patch, or the base. */
struct patch_step {
	size_t number; /* 0 for the base */
	const char *title;
	char *kernel;	      /* its folder; NULL if it was not built */
	char *compile_error;  /* or else NULL */
	struct result result; /* of the checks, if it was built */
};

struct patch_arch {
	const char *name;
	LIST_OF(struct patch_step) steps; /* the base is the first, and the tip the last */
	text_map unprobed;		  /* why, for functions on which no probe was tried */
	char *cost;			  /* the folder of the comparison, or NULL */
};

struct patch_result {
	const char *base;
	struct strv titles;    /* of the patches */
	struct strv functions; /* that they change, as FILE:FUNCTION */
	LIST_OF(struct patch_arch) arches;
	char *command; /* that repeats it */
	struct verdict verdict;
};

/* How a check fares at some step, beside the base. */
enum change_in_check {
	CHECK_AS_BEFORE, /* it passes or is skipped in both */
	CHECK_BROKEN,
	CHECK_FIXED,
	CHECK_FAILS_IN_BOTH,
	CHECK_UNPROVED, /* one of the two says nothing */
};

enum change_in_check patch_compare_check(const struct patch_arch *arch,
					 const struct check_result *check);
/* Whether it does not compile, or breaks a check. */
bool patch_step_fails(const struct patch_arch *arch, const struct patch_step *step);

#define NO_CODE "this kernel has no code for it"

enum reach {
	REACHED,
	NEVER_REACHED,
	NOT_PROBED,
};

/* In the tip's checks. For NOT_PROBED it gives @why. */
enum reach patch_reach(const struct patch_arch *arch, const char *function, const char **why);

/* Sets the verdict from all the rest. */
void patch_result_judge(struct patch_result *result);
void patch_result_free(struct patch_result *result);

#endif
