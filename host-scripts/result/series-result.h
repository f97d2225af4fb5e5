/* SPDX-License-Identifier: MIT */
/* What kvmpress series found, and how each step compares with the base. */
#ifndef RESULT_SERIES_RESULT_H
#define RESULT_SERIES_RESULT_H

#include "result/coverage.h"
#include "result/result.h"

/* The kernel after one patch, or the base. */
struct series_step {
	size_t number; /* 0 for the base */
	const char *title;
	char *kernel;	      /* its folder; NULL if it was not built */
	char *compile_error;  /* or else NULL */
	struct result result; /* of the checks, if it was built */
};

/* The steps in one MMU mode of one architecture. */
struct series_mode {
	char *name;	 /* for a sentence: "x86_64", or "x86_64 with shadow paging" */
	const char *mmu; /* the end of that name; NULL for the first mode */
	LIST_OF(struct series_step) steps; /* the base is the first, and the tip the last */
};

enum series_comparison {
	SERIES_COST,
	SERIES_RECLAIM,
	SERIES_COMPARISONS
};

struct series_arch {
	const char *name;
	LIST_OF(struct series_mode) modes;  /* there is at least one */
	struct coverage coverage;	    /* of the changed lines, in the tip's checks */
	char *config;			    /* the text of the tip's .config, or NULL */
	struct strv unmet;		    /* options of --config that the tip's kernel lacks */
	char *compared[SERIES_COMPARISONS]; /* the folder of each comparison, or NULL */
};

/* A file of the kernel's that the patches change. */
struct touched_file {
	char *name;
	bool in_lab;	/* some lab's kernel has it */
	char *config;	/* with which it was compiled apart from those, or NULL */
	char *obstacle; /* why that could not be done, or NULL */
};

struct series_result {
	const char *base;
	struct strv titles; /* of the patches */
	char *diff;	    /* from the base to the tip */
	LIST_OF(struct touched_file) files;
	struct strv warnings; /* the compiler's, that the base does not have */
	LIST_OF(struct series_arch) arches;
	struct coverage coverage; /* that of all architectures together */
	double least_coverage;	  /* in percent */
	char *command;		  /* that repeats it */
	char *root;		  /* its folder, once the same command could go on in that */
};

static inline struct series_mode *series_first_mode(const struct series_arch *arch)
{
	return arch->modes.items[0];
}

/* The last step that was done. There must be one. */
static inline const struct series_step *series_tip(const struct series_mode *mode)
{
	return mode->steps.items[mode->steps.count - 1];
}

static inline bool file_is_not_compiled(const struct touched_file *file)
{
	return !file->in_lab && !file->config && file->obstacle;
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

enum change_in_check series_compare_check(const struct series_mode *mode,
					  const struct check_result *check);
/* Returns the names of the checks that have changed so, which may be none. */
char *series_list_checks(const struct series_mode *mode, const struct series_step *step,
			 enum change_in_check change);
/* Whether it does not compile, or breaks a check. */
bool series_step_fails(const struct series_mode *mode, const struct series_step *step);

/* Whether its last step booted the very kernel that its base did. */
bool series_changes_nothing(const struct series_mode *mode);

/* For a step that broke off. */
void series_drop_last_step(struct series_mode *mode);
void series_result_free(struct series_result *result);

#endif
