/* SPDX-License-Identifier: MIT */
/* The runs of kvmpress ab. A block has one run of each variant, at one point of the sweep. */
#ifndef CAMPAIGN_AB_H
#define CAMPAIGN_AB_H

#include "campaign/batch.h"

/* What the folder was started with. Its name keeps compare from reading it. */
#define AB_MARK "ab.txt"

/* Instructions and refaults hardly vary, so a test needs no more runs than it must have. */
#define COUNTED_RUNS 2
#define MOST_COUNTED_RUNS 8

/* Rounds are added while those in @folder leave the @gate undecided, up to MOST_COUNTED_RUNS. */
struct more_rounds {
	bool (*undecided)(const char *folder, const char *base_label,
			  double gate); /* may be NULL */
	double gate;
};

/* The flags of ab that are not part of one run. Each list may be empty. */
struct ab_order {
	struct strv kernels, varied, sweeps, labels;
	uint64_t rounds;
	struct more_rounds more;
};

struct schedule {
	struct batch batch; /* all runs, in their order */
	struct strv labels; /* one for each variant; the first is the base */
	size_t round;	    /* the runs in one round */
	const struct run_spec *base;
	const struct ab_order *order;
	char *mark;	     /* the text of AB_MARK, once the folder is open */
	struct verdict stop; /* of the run that broke, if one has */
};

/* Whether it judges counts that repeat. False too if its scenario cannot be read. */
bool spec_is_counted(const struct run_spec *spec);

/*
 * The scenario's variants may be added to @order. It and @base must outlive @schedule, which must
 * be freed after a failure too.
 */
int schedule_make(struct schedule *schedule, const struct run_spec *base, struct ab_order *order,
		  struct error *err);
void schedule_free(struct schedule *schedule);

/* Checks only the keys and their values, since the runs may be for other machines. */
int schedule_check_keys(const struct schedule *schedule, struct error *err);
/* Every run as a command of @program. @joint stands between those of a block. */
char *schedule_commands(const struct schedule *schedule, const char *program, const char *joint);

struct runner {
	/* Returns the run's exit code, or -1. */
	int (*run)(void *context, const struct run_spec *spec, struct result *result,
		   struct error *err);
	void *context;
	void (*ended)(const struct result *result);
};

/* Does the runs that its folder still lacks. Returns 0, -1, or the exit code of one that broke. */
int schedule_run(struct schedule *schedule, const struct runner *runner, struct error *err);
/* The same in two halves. The first returns a descriptor that keeps other commands out, or -1. */
int schedule_open(struct schedule *schedule, struct error *err);
int schedule_run_with(struct schedule *schedule, const struct runner *runner, struct error *err);

#endif
