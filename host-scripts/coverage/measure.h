/* SPDX-License-Identifier: MIT */
/*
 * The coverage of one kernel, from start to end: choose lines, build the kernel again with counters
 * where those lines are compiled, add each run of it, and judge the lines.
 */
#ifndef COVERAGE_MEASURE_H
#define COVERAGE_MEASURE_H

#include "coverage/advice.h"
#include "coverage/users.h"
#include "result/result.h"

struct followed_macro {
	const struct definition *macro;
	struct users users;
};

struct measurement {
	struct sources sources;
	const struct arch *arch;
	const char *plain;	/* the kernel without counters */
	struct coverage chosen; /* the caller adds the lines, with chosen-lines.h */
	LIST_OF(struct followed_macro) macros;
	char *kernel; /* the one with counters; NULL if it would have none */
	char *root;   /* for run_spec.counters */
};

/* @plain was built from @step. Free @it after a failure too. */
int measure_init(struct measurement *it, const struct kernel_source *source,
		 const struct source_step *step, const struct arch *arch, const char *plain,
		 struct progress *progress, struct error *err);
/* If the counters keep the kernel from being built, that is only noted in @chosen. */
int measure_build(struct measurement *it, struct error *err);
/* @result is that of a run of the kernel with counters, in @folder. */
int measure_add_run(struct measurement *it, const char *folder, const struct result *result,
		    struct error *err);
void measure_judge(const struct measurement *it, const struct checks_done *done,
		   struct coverage *coverage);
void measure_free(struct measurement *it);

/* Whether @folder still has all the counters that its run saved. */
bool counters_are_whole(const char *folder, const struct result *result);

#endif
